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

const isCapabilityFile = (path: string) => path.endsWith(`/${SPEC_FILE}`);

/** What a `specs` folder holds. As in OpenSpec, dot files do not count and a link to a folder is not followed. */
export function specFilesIn(project: Folder, directory: string): SpecFiles {
  const problems: Problem<FileCode>[] = [];
  const filesIn = (folder: string): string[] =>
    project
      .list(folder)
      .orTee((problem) => problems.push(problem))
      .unwrapOr([])
      .filter(({ name }) => !name.startsWith('.'))
      .flatMap((entry) => {
        const path = `${folder}/${entry.name}`;
        return entry.isFile() || entry.isSymbolicLink() ? path : filesIn(path);
      });
  const paths = filesIn(directory).map((path) => path.slice(directory.length + 1));
  return {
    capabilities: paths
      .filter(isCapabilityFile)
      .map((path) => path.slice(0, path.lastIndexOf('/')))
      .sort(compareText),
    others: paths.filter((path) => !isCapabilityFile(path)),
    problems,
  };
}
