import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromThrowable } from 'neverthrow';
import type { Fingerprint } from '../files/fingerprint.js';
import type { Memory } from '../project/read-project.js';
import type { Reading } from '../project/reading.js';
import type { Site } from '../project/site.js';

/** The folders in which an event could change what was read. */
function foldersBehind(fingerprints: readonly Fingerprint[]): string[] {
  return [
    ...new Set(
      fingerprints.flatMap(({ path, isFolder }) =>
        isFolder ? [path, dirname(path)] : dirname(path),
      ),
    ),
  ];
}

function foldersUnder(folder: string): string[] {
  const entries = fromThrowable(() => readdirSync(folder, { withFileTypes: true }))().unwrapOr([]);
  return [
    folder,
    ...entries
      .filter((entry) => entry.isDirectory())
      .flatMap(({ name }) => foldersUnder(join(folder, name))),
  ];
}

/** Where git keeps branches, and each worktree's `HEAD`. */
function gitFolders({ repository, checkouts }: Site): string[] {
  if (!repository) return [];
  const { gitDirectory } = repository;
  const stores = [gitDirectory, ...checkouts().map(({ gitFolder }) => gitFolder)];
  return [
    ...stores.flatMap((folder) => [folder, join(folder, 'reftable')]),
    join(gitDirectory, 'worktrees'),
    ...foldersUnder(join(gitDirectory, 'refs')),
  ];
}

/** Knows which folders each reading of a project rests on. */
export function coverage() {
  const known = new WeakMap<Reading, readonly string[]>();
  const foldersOf = (reading: Reading) => {
    const folders = known.get(reading) ?? foldersBehind(reading.fingerprints);
    known.set(reading, folders);
    return folders;
  };
  return {
    all: ({ readings, fingerprints, site }: Memory) =>
      new Set([
        ...[...readings.values()].flatMap(foldersOf),
        ...foldersBehind(fingerprints),
        ...gitFolders(site),
      ]),
    isUntouched: (reading: Reading, touched: ReadonlySet<string>) =>
      !foldersOf(reading).some((folder) => touched.has(folder)),
  };
}
