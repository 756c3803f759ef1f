import { join, posix } from 'node:path';
import type { Result } from 'neverthrow';
import { DATA_LIMIT } from '../../format/limits.js';
import type { Mapping } from '../../schema/mapping.js';
import { parseSettings, projectFactsOf } from '../../view/project.js';
import type { ConfigError, ProjectFacts } from '../../view/project.js';
import { unreadable } from '../files/content.js';
import type { Files } from '../files/files.js';
import type { ReadObject } from '../git/objects.js';
import { readText } from '../git/trees.js';

/** A commit, and what to call it in a message. */
export interface Revision {
  readonly commit: string;
  readonly label: string;
}

/** `ReadFrom`, with its revision found. */
export type From = 'live' | 'files' | Revision;

/** The parts of a `Repository` that lead to its settings. */
interface Project extends Readonly<Record<'root' | 'mainRoot' | 'prefix', string>> {
  readonly files: Files;
  readonly objects: ReadObject;
}

type SettingsFile = 'config.yaml' | 'metadata.yaml';

/** A file of the project's `.kittify`, in the main checkout by default. A missing one is empty. */
export function readSettings(
  { files, mainRoot }: Project,
  name: SettingsFile,
  root = mainRoot,
): Result<Mapping, ConfigError> {
  const file = join(root, '.kittify', name);
  return parseSettings(file, files.text(file, DATA_LIMIT));
}

/** A project's name and version as they stand in a folder, or in a commit. */
export async function readProjectFacts(repository: Project, from: From): Promise<ProjectFacts> {
  const settings = async (name: SettingsFile) => {
    if (typeof from === 'string')
      return readSettings(repository, name, from === 'live' ? undefined : repository.root);
    const path = posix.join(repository.prefix, '.kittify', name);
    const file = `${from.label}:${path}`;
    const text = readText(repository.objects, from.commit, path);
    return parseSettings(file, await text.mapErr(({ message }) => unreadable(file, message)));
  };
  return projectFactsOf(await settings('config.yaml'), await settings('metadata.yaml'));
}
