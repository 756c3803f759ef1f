import type { Folder } from '../format/folder.js';
import { inFile, listSome, type Problem } from '../problem/problem.js';
import { METADATA_FILE } from './metadata.js';

const CHANGE_FILES = [METADATA_FILE, 'proposal.md', 'tasks.md', 'design.md'];

/** As deep as OpenSpec looks. */
const MAX_LEVELS = 3;

/**
 * The changes inside a folder that only groups others, as paths within it. OpenSpec does not see
 * them. `files` are the folder's files at any depth.
 */
function nestedChangesIn(files: readonly string[]): string[] {
  const paths = files.map((file) => file.split('/'));
  const startsChange = (steps: readonly string[], level: number) =>
    level === steps.length - 1
      ? CHANGE_FILES.includes(steps[level] ?? '')
      : steps[level] === 'specs';
  const isOwnFile = ([name = '', ...below]: readonly string[]) =>
    below.length === 0 && !name.startsWith('.');
  if (paths.some((steps) => startsChange(steps, 0) || isOwnFile(steps))) return [];
  const roots = paths.flatMap((steps) => {
    const level = steps.findIndex((_, index) => startsChange(steps, index));
    return level > 0 && level <= MAX_LEVELS ? [steps.slice(0, level).join('/')] : [];
  });
  return [...new Set(roots)];
}

/** Set for a folder that only groups other changes. Looking deeper waits until it has no file of its own. */
export function nestingOf(
  project: Folder,
  { folder, directory, archived }: { folder: string; directory: string; archived: boolean },
): Problem<'change-nested'> | undefined {
  if (archived) return undefined;
  const entries = project.list(directory).unwrapOr([]);
  if (entries.some((entry) => entry.isFile() && !entry.name.startsWith('.'))) return undefined;
  const nested = nestedChangesIn(project.walk(directory).unwrapOr([]));
  if (nested.length === 0) return undefined;
  const paths = listSome(nested.map((path) => `${folder}/${path}`));
  return inFile(project.nameOf(directory), {
    code: 'change-nested',
    message: `${folder} is not a change, but a folder that holds ${paths}. OpenSpec sees only changes directly under openspec/changes: move them there.`,
  });
}
