import { err, ok, type Result } from 'neverthrow';
import type { Problem } from '../problem/problem.js';
import { valueAt, type Mapping } from '../schema/mapping.js';

/** The caller must choose, or chose what a coordinated mission does not allow. */
export type CommitChoiceError = Problem<'commit-choice-required' | 'commit-required'>;

/** What decides whether a write commits. */
export interface CommitFacts {
  readonly choice: boolean | undefined;
  /** Whether the log lives on a coordination branch. */
  readonly isCoordinated: boolean;
  /** Each checkout that would get a commit, and its branch if it has one. */
  readonly checkouts: readonly { readonly path: string; readonly branch: string | null }[];
  readonly remoteDefaults: readonly string[];
  readonly config: Result<Mapping, Problem>;
}

function mustChoose(cause: string): Result<never, CommitChoiceError> {
  return err({
    code: 'commit-choice-required',
    message: `${cause}. Pass commit: true, or commit: false if the mission is not coordinated. Rows that stay uncommitted are erased by "spec-kitty merge".`,
  });
}

/** Writes commit, unless the caller says otherwise or a commit might be unwelcome. */
export function shouldCommit(facts: CommitFacts): Result<boolean, CommitChoiceError> {
  const { choice, config, checkouts } = facts;
  if (choice === false && facts.isCoordinated) {
    return err({
      code: 'commit-required',
      message:
        "A coordinated mission's log lives on its branch, so every write commits. Pass commit: true.",
    });
  }
  if (typeof choice === 'boolean') return ok(choice);
  if (config.isErr())
    return mustChoose(`The project's settings are unknown (${config.error.message})`);
  const autoCommit = valueAt(config.value, 'agents', 'auto_commit') ?? config.value.auto_commit;
  if (typeof autoCommit === 'string' && /^(?:false|no|off)$/i.test(autoCommit))
    return mustChoose('.kittify/config.yaml turns auto_commit off');
  const detached = checkouts.find(({ branch }) => branch === null);
  if (detached)
    return mustChoose(`No branch is checked out in ${detached.path}, so a commit could be lost`);
  const listed = valueAt(config.value, 'protection', 'protected_branches');
  const guarded = [listed ?? ['main', 'master', ...facts.remoteDefaults]].flat() as unknown[];
  for (const { path, branch } of checkouts) {
    if (branch !== null && guarded.includes(branch))
      return mustChoose(`This would commit to the protected branch ${branch}, in ${path}`);
  }
  return ok(true);
}
