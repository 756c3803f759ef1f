import { join } from 'node:path';
import { err, errAsync, ok, okAsync, ResultAsync, safeTry, type Result } from 'neverthrow';
import { DATA_LIMIT, tooLarge } from '../../format/limits.js';
import { parseLease, type ParsedLease } from '../../lease/lease.js';
import {
  inFlightAmong,
  probeFrom,
  type InFlight,
  type ProbeDiagnostic,
  type TaskProbe,
} from '../../lease/probe.js';
import type { InFlightCaps } from '../../lease/rules.js';
import { parseTaskFile } from '../../lease/task-status.js';
import { inFile, type FileCode, type Problem } from '../../problem/problem.js';
import { isSafeSegment, unsafeSegment } from '../../text/segment.js';
import { decode } from '../files/content.js';
import type { Files } from '../files/files.js';
import { mapInSlices } from '../files/pacing.js';
import { withObjects, type GitObject } from '../git/objects.js';
import { linesOf, listRefs, query, type GitError } from '../git/run.js';
import { openSite, repositoryOf } from '../project/site.js';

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

interface Surroundings {
  /** The main checkout. Refs belong to the whole repository, so its tasks are found from any folder. */
  readonly top: string;
  readonly files: Files;
  readonly refs: ReadonlyMap<string, string | null>;
  /** Each task's `lease.json`, by basename. */
  readonly leases: ReadonlyMap<string, GitObject | null>;
  readonly mainSubject: string | undefined;
  readonly pullRequests: ReadonlyMap<string, number>;
}

function readLease(
  { refs, leases }: Surroundings,
  basename: string,
): Result<ParsedLease | null, ProbeDiagnostic> {
  const ref = leaseRef(basename);
  if (!refs.has(ref)) return ok(null);
  const object = leases.get(basename);
  if (object?.type === 'blob' && object.content)
    return decode(ref, object.content)
      .andThen(parseLease)
      .map(({ lease, diagnostics }) => ({
        lease,
        diagnostics: diagnostics.map((problem) => inFile(ref, problem)),
      }))
      .mapErr((problem) => inFile(ref, problem));
  const unreadable = {
    code: 'lease-unreadable',
    message: 'The ref holds no readable lease.json. Fetch it again.',
  } as const;
  return err(inFile(ref, object?.type === 'blob' ? tooLarge(DATA_LIMIT) : unreadable));
}

function probe(surroundings: Surroundings, basename: string): TaskProbe {
  const { top, files, refs, mainSubject, pullRequests } = surroundings;
  const file = join(top, 'docs', 'planning', 'tasks', `${basename}.md`);
  return probeFrom({
    basename,
    file: files
      .head(file)
      .andThen((text) =>
        text === null ? ok(null) : parseTaskFile(text).mapErr((problem) => inFile(file, problem)),
      ),
    lease: readLease(surroundings, basename),
    // A link that may not be followed still shows that someone made the worktree.
    worktreeExists: files.locate(join(worktreesOf(top), basename)).match(
      ({ stats }) => stats?.isDirectory() === true,
      () => true,
    ),
    branchExists: refs.has(branchRef(basename)),
    openPrNumber: pullRequests.get(`task/${basename}`) ?? null,
    mainSubject,
    now: new Date(),
  });
}

function pullRequestsOf(
  options: ProbeOptions | undefined,
): Result<ReadonlyMap<string, number>, ProbeError> {
  const given: unknown = options?.openPullRequests;
  // By tag, since a Map from another realm fails instanceof, and a promise would pass for an empty record.
  const tag = Object.prototype.toString.call(given);
  if (tag === '[object Map]') return ok(given as Map<string, number>);
  if (tag === '[object Object]')
    return ok(new Map(Object.entries(given as Record<string, number>)));
  return err({
    code: 'invalid-request',
    field: 'openPullRequests',
    message: 'Pass the open pull requests as a map from branch to number, or {} for none.',
  });
}

/** Probes one task, or with no `only` every task that has a worktree, with at most three git processes. */
function probeTasks(
  root: string,
  options: ProbeOptions,
  only?: string,
): ResultAsync<TaskProbe[], ProbeError> {
  return safeTry<TaskProbe[], ProbeError>(async function* () {
    const pullRequests = yield* pullRequestsOf(options);
    const site = yield* openSite(root);
    const repository = yield* repositoryOf(site);
    const checkout = repository.checkout.path;
    const top = repository.main?.path ?? checkout;
    const files = site.newFiles();
    const basenames =
      only === undefined ? (yield* files.list(worktreesOf(top))).map(({ name }) => name) : [only];
    const refs = yield* listRefs(checkout, [MAIN_REF, leaseRef(only ?? ''), branchRef(only ?? '')]);
    const leases = yield* withObjects(checkout, (read) =>
      ResultAsync.combine(
        basenames.flatMap((basename) => {
          const commit = refs.get(leaseRef(basename));
          return commit
            ? [read(`${commit}:lease.json`, DATA_LIMIT).map((lease) => [basename, lease] as const)]
            : [];
        }),
      ),
    ).map((entries) => new Map(entries));
    const tip = refs.get(MAIN_REF);
    const [mainSubject] = yield* tip
      ? query(checkout, ['rev-list', '-1', '--format=%s', tip]).map((output) =>
          linesOf(output).slice(1),
        )
      : okAsync([]);
    return ok(
      await mapInSlices(basenames, (basename) =>
        probe({ top, files, refs, leases, mainSubject, pullRequests }, basename),
      ),
    );
  });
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
