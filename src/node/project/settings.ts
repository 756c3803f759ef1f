import { join, posix } from 'node:path';
import { ok, type Result } from 'neverthrow';
import { DATA_LIMIT } from '../../format/limits.js';
import { parseYamlMapping } from '../../format/yaml.js';
import { inFile } from '../../problem/problem.js';
import type { Mapping } from '../../schema/mapping.js';
import { projectFactsOf, type ConfigError, type ProjectFacts } from '../../view/project.js';
import { unreadable, type FileResult } from '../files/content.js';
import type { Files } from '../files/files.js';
import { textInCommit } from '../git/commits.js';
import type { Revision } from '../mission/folder.js';
import type { Survey } from '../mission/survey.js';

function parseSettings(
  file: string,
  read: FileResult<string | null>,
): Result<Mapping, ConfigError> {
  return read
    .andThen((text) =>
      text === null ? ok({}) : parseYamlMapping(text, { syntax: 'config-invalid' }),
    )
    .mapErr((problem) => inFile(file, problem));
}

function readSettingsFile(files: Files, root: string, name: string) {
  const file = join(root, '.kittify', name);
  return parseSettings(file, files.text(file, DATA_LIMIT));
}

/** The project's `.kittify/config.yaml`. A missing one is empty. */
export function readConfig(survey: Pick<Survey, 'site' | 'files'>): Result<Mapping, ConfigError> {
  return readSettingsFile(survey.files, survey.site.mainRoot, 'config.yaml');
}

/** The project's `.kittify/metadata.yaml`. One that is missing or broken is empty. */
export function readMetadata(survey: Pick<Survey, 'site' | 'files'>): Mapping {
  return readSettingsFile(survey.files, survey.site.mainRoot, 'metadata.yaml').unwrapOr({});
}

/** A project's name and version as they stand in a folder, or in a commit. */
export async function readProjectFacts(
  { site, files, read }: Survey,
  root: string,
  revision: Revision | null,
): Promise<ProjectFacts> {
  const settings = async (name: string) => {
    if (!revision) return readSettingsFile(files, root, name);
    const path = posix.join(site.prefix, '.kittify', name);
    const file = `${revision.label}:${path}`;
    const text = await textInCommit(read, revision.commit, path);
    return parseSettings(
      file,
      text.mapErr(({ message }) => unreadable(file, message)),
    );
  };
  return projectFactsOf(await settings('config.yaml'), await settings('metadata.yaml'));
}
