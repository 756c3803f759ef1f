import { err, ok, type Result } from 'neverthrow';
import type { Entry, FileResult, Folder } from '../format/folder.js';
import { quote, type FileCode, type Problem } from '../problem/problem.js';
import { nestingOf } from './nesting.js';

const CHANGES_FOLDER = 'openspec/changes';
const ARCHIVE_FOLDER = 'archive';

/** A folder under `openspec/changes`. Paths are from the project's root. */
export interface ChangeEntry {
  /** What `readChange` takes: the folder's name, or `archive/<folder>`. */
  readonly key: string;
  readonly folder: string;
  readonly directory: string;
  readonly archived: boolean;
  readonly isLink: boolean;
  /** The same folder in the agent's worktree, if there is one. */
  readonly worktree: string | null;
}

/** Why an id names no change. */
export type ChangeIdError = Problem<'change-id-invalid' | 'change-not-found' | 'change-nested'>;

/** The active folders, then the archived ones, each by name. */
export function listChanges(project: Folder): FileResult<ChangeEntry[]> {
  const worktrees = new Set(
    project
      .list('.worktrees')
      .unwrapOr([])
      .map(({ name }) => name),
  );
  const entryOf = (entry: Entry, archived: boolean): ChangeEntry | [] => {
    const { name: folder } = entry;
    if (entry.isFile() || (!archived && folder === ARCHIVE_FOLDER)) return [];
    const key = archived ? `${ARCHIVE_FOLDER}/${folder}` : folder;
    const directory = `${CHANGES_FOLDER}/${key}`;
    const hasWorktree =
      !archived && worktrees.has(folder) && project.isFolder(`.worktrees/${folder}`);
    const worktree = hasWorktree ? `.worktrees/${folder}/${directory}` : null;
    return { key, folder, directory, archived, isLink: entry.isSymbolicLink(), worktree };
  };
  return project
    .list(CHANGES_FOLDER)
    .andThen((active) =>
      project
        .list(`${CHANGES_FOLDER}/${ARCHIVE_FOLDER}`)
        .map((archived) => [
          ...active.flatMap((entry) => entryOf(entry, false)),
          ...archived.flatMap((entry) => entryOf(entry, true)),
        ]),
    );
}

/** Goes by the listed names, so no id leads anywhere else, whatever the system makes of it. */
export function findChange(
  project: Folder,
  id: unknown,
  among: 'active' | 'all',
): Result<ChangeEntry, ChangeIdError | Problem<FileCode>> {
  return listChanges(project).andThen((entries): Result<ChangeEntry, ChangeIdError> => {
    const found = entries.find(({ key, archived }) => key === id && (among === 'all' || !archived));
    const nesting = found && nestingOf(project, found);
    if (found) return nesting ? err(nesting) : ok(found);
    if (typeof id === 'string' && /^(?:archive\/)?(?!\.\.?$)[\w.-]+$/.test(id)) {
      const message = `There is no ${among === 'all' ? '' : 'active '}change ${quote(id)}. Check its name.`;
      return err({ code: 'change-not-found', message });
    }
    const message = `${quote(id)} is no change's id. Give the name of its folder in ${CHANGES_FOLDER}.`;
    return err({ code: 'change-id-invalid', message });
  });
}
