import { join, posix } from 'node:path';
import type { Result } from 'neverthrow';
import { DATA_LIMIT } from '../../format/limits.js';
import type { Mapping } from '../../schema/mapping.js';
import { parseSettings, projectFactsOf } from '../../view/project.js';
import type { ConfigError, ProjectFacts } from '../../view/project.js';
import { versionOf } from '../../write/settings.js';
import { unreadable } from '../files/content.js';
import { readText } from '../git/objects.js';
import type { From } from '../locate/home.js';
import type { Repository } from '../repository/repository.js';

type SettingsFile = 'config.yaml' | 'metadata.yaml';

/** A file of the project's `.kittify`, in the main checkout by default. A missing one is empty. */
export function readSettings(
  { files, mainRoot }: Repository,
  name: SettingsFile,
  root = mainRoot,
): Result<Mapping, ConfigError> {
  const file = join(root, '.kittify', name);
  return parseSettings(file, files.text(file, DATA_LIMIT));
}

export const specKittyVersion = (repository: Repository) =>
  versionOf(readSettings(repository, 'metadata.yaml').unwrapOr({}));

/** A project's name and version as they stand in a folder, or in a commit. */
export async function readProjectFacts(repository: Repository, from: From): Promise<ProjectFacts> {
  const settings = async (name: SettingsFile) => {
    if (typeof from === 'string')
      return readSettings(repository, name, from === 'live' ? undefined : repository.root);
    const path = posix.join(repository.prefix, '.kittify', name);
    const file = `${from.label}:${path}`;
    const text = readText(repository.objects, `${from.commit}:${path}`);
    return parseSettings(file, await text.mapErr(({ message }) => unreadable(file, message)));
  };
  return projectFactsOf(await settings('config.yaml'), await settings('metadata.yaml'));
}
