import type { Folder } from '../format/folder.js';
import type { FileCode, Problem } from '../problem/problem.js';
import { compareText } from '../text/text.js';

export const SPEC_FILE = 'spec.md';

export interface SpecFiles {
  /** Sorted. */
  readonly capabilities: readonly string[];
  /** The paths of the files that are no capability's `spec.md`. */
  readonly others: readonly string[];
  readonly problems: readonly Problem<FileCode>[];
}

const isVisible = (path: string) => !path.startsWith('.') && !path.includes('/.');
const isCapabilityFile = (path: string) => path.endsWith(`/${SPEC_FILE}`);

/** What a `specs` folder holds, apart from dot files. One unreadable folder in it hides no other. */
export function specFilesIn(project: Folder, directory: string): SpecFiles {
  const problems: Problem<FileCode>[] = [];
  const noting = (problem: Problem<FileCode>) => {
    problems.push(problem);
    return [];
  };
  const paths = project
    .list(directory)
    .match((entries) => entries.filter(({ name }) => isVisible(name)), noting)
    .flatMap((entry) => {
      const path = `${directory}/${entry.name}`;
      if (entry.isFile() || !project.isFolder(path)) return entry.name;
      return project
        .walk(path)
        .match((files) => files.map((file) => `${entry.name}/${file}`), noting);
    })
    .filter(isVisible);
  return {
    capabilities: paths
      .filter(isCapabilityFile)
      .map((path) => path.slice(0, path.lastIndexOf('/')))
      .sort(compareText),
    others: paths.filter((path) => !isCapabilityFile(path)),
    problems,
  };
}
