import { ok } from 'neverthrow';
import type { FileResult, Folder } from '../format/folder.js';
import { compareText } from '../text/text.js';
import type { Pattern, Schema } from './schema.js';

/** One of the documents that a change's schema asks for. */
export interface Artifact {
  readonly id: string;
  /** A file makes it `done`, even an empty one. `ready` means that it can be written now. */
  readonly status: 'done' | 'skipped' | 'ready' | 'blocked';
  /** Within the change's folder. */
  readonly files: readonly string[];
  /** The artifacts that a `blocked` one waits for. */
  readonly missing: readonly string[];
}

/** The files of the change in `directory` that a pattern names. */
export function filesMatching(
  project: Folder,
  directory: string,
  { path, matches }: Pattern,
): FileResult<string[]> {
  if (matches) {
    const prefix = path === '' ? '' : `${path}/`;
    return project.walk(path === '' ? directory : `${directory}/${path}`).map((files) =>
      files
        .map((file) => prefix + file)
        .filter(matches)
        .sort(compareText),
    );
  }
  const file = `${directory}/${path}`;
  const start = file.lastIndexOf('/');
  return project.list(file.slice(0, start)).andThen((entries) => {
    const entry = entries.find(({ name }) => name === file.slice(start + 1));
    return ok(entry && (entry.isFile() || !project.isFolder(file)) ? [path] : []);
  });
}

export function artifactsOf(
  { artifacts }: Schema,
  filesOf: (pattern: Pattern) => string[],
  skipSpecs: boolean,
): Artifact[] {
  const met = new Set<string>();
  return artifacts.map(({ id, generates, requires }) => {
    const files = filesOf(generates);
    const isSkipped = skipSpecs && `${generates.path}/`.startsWith('specs/');
    if (files.length === 0 && !isSkipped) {
      const missing = requires.filter((other) => !met.has(other));
      return { id, status: missing.length > 0 ? 'blocked' : 'ready', files, missing };
    }
    met.add(id);
    return { id, status: files.length > 0 ? 'done' : 'skipped', files, missing: [] };
  });
}
