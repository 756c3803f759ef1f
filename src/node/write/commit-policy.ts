import { join } from 'node:path';
import { err, errAsync, ok, okAsync, ResultAsync, type Result } from 'neverthrow';
import { isMapping, type Mapping } from '../../input/json.js';
import { DATA_LIMIT } from '../../input/limits.js';
import { inFile, type Problem } from '../../input/problem.js';
import { parseYamlMapping } from '../../input/yaml.js';
import { linesOf, query, type GitError } from '../git/run.js';
import type { LoadedMission } from '../mission/read-mission.js';

/** The caller must choose, or chose what a coordinated mission does not allow. */
export type CommitChoiceError = Problem<'commit-choice-required' | 'commit-required'>;

function mustChoose(cause: string): CommitChoiceError {
  return {
    code: 'commit-choice-required',
    message: `${cause}. Pass commit: true, or commit: false if the mission is not coordinated. Rows that stay uncommitted are erased by "spec-kitty merge".`,
  };
}

function readConfig({ site }: LoadedMission): Result<Mapping, CommitChoiceError> {
  const file = join(site.mainRoot, '.kittify', 'config.yaml');
  return site
    .newFiles()
    .text(file, DATA_LIMIT)
    .andThen((text) => parseYamlMapping(text ?? '', { syntax: 'config-invalid' }))
    .mapErr((problem) =>
      mustChoose(`The project's settings are unknown (${inFile(file, problem).message})`),
    );
}

const setting = (section: unknown, key: string) => (isMapping(section) ? section[key] : undefined);

function protectedBranches(
  config: Mapping,
  cwd: string,
): ResultAsync<readonly unknown[], GitError> {
  const listed = setting(config.protection, 'protected_branches');
  if (listed !== undefined && listed !== null) return okAsync([listed].flat());
  return query(cwd, ['for-each-ref', '--format=%(symref:lstrip=3)', 'refs/remotes/*/HEAD']).map(
    (output) => ['main', 'master', ...linesOf(output)],
  );
}

/** Empty when HEAD is detached. */
export function currentBranch(cwd: string): ResultAsync<string, GitError> {
  return query(cwd, ['branch', '--show-current']).map((output) => linesOf(output)[0] ?? '');
}

/** Writes commit, unless the caller says otherwise or a commit might be unwelcome. */
export function shouldCommit(
  loaded: LoadedMission,
  cwd: string,
  choice: boolean | undefined,
): ResultAsync<boolean, CommitChoiceError | GitError> {
  if (choice === false && loaded.home.source.kind === 'worktree' && loaded.mission.coordination) {
    return errAsync({
      code: 'commit-required',
      message:
        "A coordinated mission's log lives on its branch, so every write commits. Pass commit: true.",
    });
  }
  if (typeof choice === 'boolean') return okAsync(choice);
  return readConfig(loaded).asyncAndThen((config) => {
    const autoCommit = setting(config.agents, 'auto_commit') ?? config.auto_commit;
    if (typeof autoCommit === 'string' && /^(?:false|no|off)$/i.test(autoCommit)) {
      return errAsync(mustChoose('.kittify/config.yaml turns auto_commit off'));
    }
    return ResultAsync.combine([currentBranch(cwd), protectedBranches(config, cwd)]).andThen(
      ([branch, guarded]) => {
        if (branch === '')
          return err(mustChoose('No branch is checked out, so a commit could be lost'));
        return guarded.includes(branch)
          ? err(mustChoose(`The branch ${branch} is protected`))
          : ok(true);
      },
    );
  });
}
