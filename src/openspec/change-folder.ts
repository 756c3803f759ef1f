import { err, ok, Result } from 'neverthrow';
import type { Folder } from '../format/folder.js';
import { DATA_LIMIT, MARKDOWN_LIMIT, type Limit } from '../format/limits.js';
import { quote, type Problem } from '../problem/problem.js';
import { assembleChange, QUESTION_FILE } from './assemble.js';
import type { Change } from './change.js';
import { METADATA_FILE } from './metadata.js';
import { ARCHIVE_FOLDER, CHANGES_FOLDER, nestingOf } from './nesting.js';
import { TASKS_FILE, type Settings } from './settings.js';

/** Why an id names no active change. */
export type ChangeIdError = Problem<'change-id-invalid' | 'change-not-found' | 'change-nested'>;

export function checkActiveChange(project: Folder, id: unknown): Result<void, ChangeIdError> {
  if (typeof id !== 'string' || !/^(?!\.\.?$)[\w.-]+$/.test(id)) {
    const message = 'A change id holds only ASCII letters, digits, ".", "_" and "-".';
    return err({ code: 'change-id-invalid', message });
  }
  // By its listed name, since some systems take "ARCHIVE" and "archive." for the archive.
  const listed = project
    .list(CHANGES_FOLDER)
    .unwrapOr([])
    .find(({ name }) => name === id);
  if (!listed || listed.isFile() || id.toLowerCase() === ARCHIVE_FOLDER)
    return err({ code: 'change-not-found', message: `There is no active change ${quote(id)}.` });
  const nesting = nestingOf(project, id);
  return nesting ? err(nesting) : ok();
}

/** `path` is within `openspec/changes`. */
export function changeIn(project: Folder, settings: Settings, path: string): Change {
  const [folder = path, archived] = [path.split('/').at(-1), path.includes('/')];
  const directory = `${CHANGES_FOLDER}/${path}`;
  const read = (name: string, limit: Limit) => ({
    file: project.nameOf(`${directory}/${name}`),
    text: project.text(`${directory}/${name}`, limit),
  });
  return assembleChange({
    folder,
    directory: project.nameOf(directory),
    archived,
    metadata: read(METADATA_FILE, DATA_LIMIT),
    question: () => read(QUESTION_FILE, MARKDOWN_LIMIT),
    tasks: (metadata) => {
      const tracks = settings.trackers.get(metadata ? metadata.schema : settings.defaultSchema);
      const tasksIn = (top: string) => ({
        file: project.nameOf(top),
        text: (tracks ? project.walk(top).map((all) => all.filter((one) => tracks(one))) : ok([]))
          .map((files) => (files.length > 0 ? files : [TASKS_FILE]))
          .andThen((files) =>
            Result.combine(files.map((file) => project.text(`${top}/${file}`, MARKDOWN_LIMIT))),
          )
          .map((texts) => texts.join('\n')),
      });
      const worktree = `.worktrees/${folder}`;
      const hasWorktree = !archived && project.isFolder(worktree);
      return {
        own: tasksIn(directory),
        inWorktree: hasWorktree ? tasksIn(`${worktree}/${directory}`) : null,
      };
    },
  });
}
