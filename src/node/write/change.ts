import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ok, safeTry, type Result, type ResultAsync } from 'neverthrow';
import type { Folder } from '../../format/folder.js';
import { readChangeFolder, type ChangeFolder } from '../../openspec/change-folder.js';
import { findChange, type ChangeIdError } from '../../openspec/listing.js';
import { settingsOf } from '../../openspec/settings.js';
import type { FileCode, Problem } from '../../problem/problem.js';
import { folderOnDisk } from '../repository/folder.js';
import { afresh, withRepository, type Repository } from '../repository/repository.js';
import { withLocks, type LockError, type WaitOptions } from '../store/lock.js';
import { inTurn } from '../store/queue.js';
import { replaceFile, writablePath } from '../store/replace.js';
import { withUndo, type RestoreError } from '../store/undo.js';

/** Why an OpenSpec change cannot be written to. Its files are as they were, unless the code is `restore-failed`. */
export type ChangeWriteError =
  | LockError
  | RestoreError
  | ChangeIdError
  | Problem<FileCode | 'folder-not-found' | 'write-failed'>;

interface Plan<T> {
  readonly value: T;
  /** New texts, by their paths within the change's folder. */
  readonly files: Readonly<Record<string, string>>;
}

/** The lock is on the change's folder. Windows cannot lock a folder, so there a file stands for it. */
async function lockFor({ git }: Repository, directory: string): Promise<string> {
  if (process.platform !== 'win32') return directory;
  const { createHash } = await import('node:crypto');
  const name = createHash('sha256').update(directory.toLowerCase()).digest('hex');
  return join(git?.path ?? tmpdir(), `worklanes-${name}.lock`);
}

/** Replaces the files that `plan` gives for an active change as it is under its lock. Nothing is committed. */
export function editChange<T, E extends Problem>(
  root: string,
  id: string,
  options: WaitOptions,
  plan: (project: Folder, folder: ChangeFolder) => Result<Plan<T>, E>,
): ResultAsync<T, E | ChangeWriteError> {
  const find = ({ files, root }: Repository) => findChange(folderOnDisk(files, root), id, 'active');
  const edit = (repository: Repository) =>
    withUndo((undo) =>
      safeTry(async function* () {
        const project = folderOnDisk(repository.files, repository.root);
        const folder = readChangeFolder(
          project,
          await settingsOf(project),
          yield* find(repository),
        );
        const { value, files } = yield* plan(project, folder);
        for (const [name, text] of Object.entries(files)) {
          const path = yield* writablePath(repository.files, join(folder.change.directory, name));
          yield* replaceFile({ path, text, isNew: !repository.files.has(path) }, undo);
        }
        return ok(value);
      }),
    );
  return withRepository(root, (repository) =>
    find(repository)
      .andThen(({ directory }) => repository.files.locate(join(repository.root, directory)))
      .asyncAndThen(({ path }) =>
        inTurn(repository.git?.path ?? repository.root, options.signal, async () =>
          withLocks([await lockFor(repository, path)], options, () => edit(afresh(repository))),
        ),
      ),
  );
}
