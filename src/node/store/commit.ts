import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { err, fromThrowable, ok, type Result } from 'neverthrow';
import { listSome, type Problem } from '../../problem/problem.js';
import { commitsSince, committedText, isInHead, type Commit } from '../git/history.js';
import { git, withPaths, type GitFailure } from '../git/run.js';
import { isUndisturbed, type Status } from '../git/status.js';
import { ABORTED, type AbortError } from './queue.js';
import type { Undo } from './undo.js';

/** Git or a hook refused the commit, and the files were put back. */
export type CommitError = Problem<'commit-failed' | 'git-not-found'> | AbortError;

/** What a commit that stands leaves to know. */
export type CommitDiagnostic =
  Problem<'index-not-updated'> | Problem<'other-files-committed', { readonly paths: string[] }>;

/** What one write commits in one checkout. Paths are from its top, and the files are on disk already. */
export interface CommitRequest {
  /** From before the files were changed. */
  readonly status: Status;
  readonly subject: string;
  readonly written: ReadonlyMap<string, string>;
  /** The files that git does not track yet, whether or not this write made them. */
  readonly added: readonly string[];
  /** The one file whose committed text is checked. A hook may change the others as it likes. */
  readonly guarded: { readonly path: string; readonly isIntact: (text: string) => boolean } | null;
  readonly hooks: boolean;
  readonly signal: AbortSignal | undefined;
}

const LOCK_WAIT_MS = 3000;

/** Git itself gave up, which a hook's refusal never looks like, and it names a lock file. */
const isLocked = ({ status, message }: GitFailure) => status === 128 && message.includes('.lock');

const textOnDisk = ({ status }: CommitRequest, path: string) =>
  fromThrowable(() => readFileSync(join(status.checkout.path, path), 'utf8'))().unwrapOr('');

const reformatted = (request: CommitRequest) =>
  [...request.written].flatMap(([path, text]) => (textOnDisk(request, path) === text ? [] : path));

function run({ status, hooks }: CommitRequest, args: string[], signal?: AbortSignal) {
  const options = hooks ? [] : ['-c', 'core.hooksPath=/dev/null'];
  return git(status.checkout.path, [...options, ...args], { hooks: { signal } });
}

/** Makes the index agree with `HEAD` about these paths. Another git process may have it for a moment. */
async function resetIndex(request: CommitRequest, paths: readonly string[]) {
  for (const deadline = performance.now() + LOCK_WAIT_MS; ;) {
    const outcome = await run(request, withPaths(['reset', '--quiet'], paths));
    if (outcome.isOk() || !isLocked(outcome.error) || performance.now() > deadline) return outcome;
    await sleep(25);
  }
}

/** Tries again while another git process is in the way, and once more after a hook has mended a file. */
async function commitOnly(request: CommitRequest, paths: string[], undo: Undo) {
  const { status, subject, added, signal } = request;
  const commit = withPaths(['commit', '--only', '--quiet', `--message=${subject}`], paths);
  let landed = 0;
  const wasOutrun = async () => {
    const before = landed;
    landed = (await commitsSince(status, status.head)).length;
    return landed > before;
  };
  for (let [deadline, mayReformat] = [Infinity, true]; ;) {
    const add = added.length > 0 && (await run(request, withPaths(['add', '-N'], added)));
    if (add && (add.isOk() || !isLocked(add.error)))
      undo.onFailure(() => resetIndex(request, added));
    const outcome = add && add.isErr() ? add : await run(request, commit, signal);
    if (outcome.isOk()) return null;
    const { error } = outcome;
    deadline = Math.min(deadline, performance.now() + LOCK_WAIT_MS);
    if (performance.now() < deadline && (isLocked(error) || (await wasOutrun()))) await sleep(25);
    else if (mayReformat && reformatted(request).length > 0) mayReformat = false;
    else return error;
    if (signal?.aborted || !(await isUndisturbed(status))) return error;
  }
}

/** Git's exit status proves nothing: it may be stopped after committing, and a hook may change a file. */
async function stands(request: CommitRequest, paths: string[], hasSucceeded: boolean) {
  const { status, guarded } = request;
  const stored = guarded && hasSucceeded && (await committedText(status, `HEAD:${guarded.path}`));
  if (hasSucceeded && guarded?.isIntact(stored || '') !== false) return true;
  // This also sees through a filter, such as one that encrypts, which stores other bytes.
  return guarded?.isIntact(textOnDisk(request, guarded.path)) !== false && isInHead(status, paths);
}

async function takeBack(request: CommitRequest, { id, parent, paths }: Commit): Promise<void> {
  const args = parent === undefined ? ['-d', 'HEAD', id] : ['HEAD', parent, id];
  const outcome = await run(request, ['update-ref', '-m', 'worklanes: undo a commit', ...args]);
  const reset = outcome.isOk() ? await resetIndex(request, paths) : outcome;
  if (reset.isErr()) throw new Error(reset.error.message);
}

function explain(failure: GitFailure | null): CommitError {
  if (failure?.code === 'git-not-found') return failure;
  const cause = failure?.message ?? 'a commit hook changes what the log says.';
  const remedy =
    failure && isLocked(failure)
      ? 'If no git process is running, delete the .lock file that git names.'
      : 'Fix that and try again.';
  return { code: 'commit-failed', message: `Nothing was written, because ${cause}\n${remedy}` };
}

/**
 * A plain `git commit --only`, on the real index, so that git's own locks keep the user's commands
 * out of it. The user's other changes, staged or not, stay as they are.
 */
export async function commitFiles(
  request: CommitRequest,
  undo: Undo,
): Promise<Result<{ id: string | undefined; diagnostics: CommitDiagnostic[] }, CommitError>> {
  const { status, subject, written, added, guarded, signal } = request;
  const paths = [...new Set([...written.keys(), ...added])];
  const failure = await commitOnly(request, paths, undo);
  const [commits, doesStand] = await Promise.all([
    commitsSince(status, status.head),
    stands(request, paths, !failure),
  ]);
  const withOurs = commits.filter((commit) => commit.paths.some((path) => paths.includes(path)));
  const own = withOurs.find((commit) => !failure || commit.subject === subject);
  if (own) undo.onFailure(() => takeBack(request, own));
  if (!doesStand) return err(signal?.aborted ? ABORTED : explain(failure));

  const diagnostics: CommitDiagnostic[] = [];
  const later = own ? commits.slice(commits.indexOf(own)).flatMap((commit) => commit.paths) : [];
  const others = [...new Set(later)].filter((path) => !paths.includes(path));
  const message = `A hook, or someone at the same moment, also committed ${listSome(others)}.`;
  if (others.length > 0)
    diagnostics.push({ code: 'other-files-committed', paths: others, message });
  // What a hook stages reaches the commit but not the index, and what it only edits reaches neither.
  const edited = reformatted(request);
  if (failure || others.length + edited.length > 0) {
    (await resetIndex(request, [...paths, ...(own?.paths ?? [])])).orTee((error) => {
      const advice = `The write is committed, but git's index does not show it. Run "git reset" on its files.`;
      diagnostics.push({ code: 'index-not-updated', message: `${advice} ${error.message}` });
    });
  }
  const loose = edited.filter((path) => path !== guarded?.path);
  if (loose.length > 0) await run(request, withPaths(['checkout', 'HEAD'], loose));
  return ok({ id: own?.id, diagnostics });
}
