import { join } from 'node:path';
import { err, errAsync, ok, okAsync, ResultAsync, safeTry, type Result } from 'neverthrow';
import { DATA_LIMIT, tooLarge } from '../../format/limits.js';
import { parseLease, type ParsedLease } from '../../lease/lease.js';
import { inFlightAmong, probeFrom, pullRequestsOf } from '../../lease/probe.js';
import type { InFlight, ProbeDiagnostic, TaskProbe } from '../../lease/probe.js';
import type { InFlightCaps } from '../../lease/rules.js';
import { parseTaskFile } from '../../lease/task-status.js';
import { inFile, type FileCode, type Problem } from '../../problem/problem.js';
import { isSafeSegment, unsafeSegment } from '../../text/segment.js';
import { decode } from '../files/content.js';
import type { Files } from '../files/files.js';
import { mapInSlices } from '../files/pacing.js';
import type { GitObject } from '../git/objects.js';
import { linesOf, listRefs, query, type GitError } from '../git/run.js';
import { gitOf, withRepository } from '../repository/repository.js';

/** What only the caller can know. */
export interface ProbeOptions {
  /** The number of each open pull request, by its head branch. The probe never uses the network. */
  readonly openPullRequests: ReadonlyMap<string, number> | Readonly<Record<string, number>>;
}

/** Why nothing can be said of a task. */
export type ProbeError =
  | GitError
  | Problem<
      'folder-not-found' | 'not-a-git-repository' | 'unsafe-segment' | 'invalid-request' | FileCode
    >;

const MAIN_REF = 'refs/heads/main';

const leaseRef = (basename: string) => `refs/sdlc/tasks/${basename}`;
const branchRef = (basename: string) => `refs/heads/task/${basename}`;
const worktreesOf = (top: string) => join(top, '.sdlc', 'worktrees');

function leaseFrom(ref: string, object: GitObject | null): Result<ParsedLease, ProbeDiagnostic> {
  const message = 'The ref holds no readable lease.json. Fetch it again.';
  if (object?.type !== 'blob') return err(inFile(ref, { code: 'lease-unreadable', message }));
  return (object.content ? decode(ref, object.content) : err(tooLarge(DATA_LIMIT)))
    .andThen(parseLease)
    .map((parsed) => ({
      ...parsed,
      diagnostics: parsed.diagnostics.map((one) => inFile(ref, one)),
    }))
    .mapErr((problem) => inFile(ref, problem));
}

function signsOnDisk(files: Files, top: string, basename: string) {
  const file = join(top, 'docs', 'planning', 'tasks', `${basename}.md`);
  return {
    file: files
      .head(file)
      .andThen((text) => (text === null ? ok(null) : parseTaskFile(text)))
      .mapErr((problem) => inFile(file, problem)),
    // A link that may not be followed still shows that someone made the worktree.
    worktreeExists: files
      .locate(join(worktreesOf(top), basename))
      .map(({ stats }) => stats?.isDirectory() === true)
      .unwrapOr(true),
  };
}

/** Probes one task, or with no `only` every task that has a worktree, with at most three git processes. */
function probeTasks(
  root: string,
  options: ProbeOptions | undefined,
  only?: string,
): ResultAsync<TaskProbe[], ProbeError> {
  return withRepository(root, (repository) =>
    safeTry(async function* () {
      const pullRequests = yield* pullRequestsOf(options?.openPullRequests);
      const { files, objects } = repository;
      const { main, checkout } = yield* gitOf(repository);
      // Refs belong to the whole repository, so the main checkout's tasks are found from any folder.
      const top = (main ?? checkout).path;
      const basenames =
        only === undefined ? (yield* files.list(worktreesOf(top))).map(({ name }) => name) : [only];
      const refs = yield* listRefs(checkout.path, [
        MAIN_REF,
        leaseRef(only ?? ''),
        branchRef(only ?? ''),
      ]);
      const commits = basenames.map((basename) => refs.get(leaseRef(basename)));
      const leases = yield* ResultAsync.combine(
        commits.map((commit) =>
          commit ? objects(`${commit}:lease.json`, DATA_LIMIT) : okAsync(null),
        ),
      );
      const tip = refs.get(MAIN_REF);
      const said = tip && (yield* query(checkout.path, ['rev-list', '-1', '--format=%s', tip]));
      const probe = ([index, basename]: [number, string]) =>
        probeFrom({
          basename,
          ...signsOnDisk(files, top, basename),
          lease: refs.has(leaseRef(basename))
            ? leaseFrom(leaseRef(basename), leases[index] ?? null)
            : ok(null),
          branchExists: refs.has(branchRef(basename)),
          openPrNumber: pullRequests.get(`task/${basename}`) ?? null,
          mainSubject: said ? linesOf(said)[1] : undefined,
          now: new Date(),
        });
      return ok(await mapInSlices([...basenames.entries()], probe));
    }),
  );
}

/** Says whether a task should be resumed, left alone or started. It reads only local files and refs. */
export function probeTask(
  root: string,
  basename: string,
  options: ProbeOptions,
): ResultAsync<TaskProbe, ProbeError> {
  if (!isSafeSegment(basename)) return errAsync(unsafeSegment(basename));
  if (basename.endsWith('.md'))
    return errAsync({
      code: 'invalid-request',
      field: 'basename',
      message: 'Name the task without ".md".',
    });
  return probeTasks(root, options, basename).map(([task]) => task as TaskProbe);
}

/** Lists and classifies the tasks in flight. The number of git processes does not grow with theirs. */
export function listInFlight(
  root: string,
  options: ProbeOptions & { readonly caps?: InFlightCaps | undefined },
): ResultAsync<InFlight, ProbeError> {
  return probeTasks(root, options).map((probes) => inFlightAmong(probes, options.caps));
}
