import { join, posix } from 'node:path';
import { ok, type Result } from 'neverthrow';
import { DATA_LIMIT, type InputCode } from '../../format/limits.js';
import { parseYamlMapping } from '../../format/yaml.js';
import { inFile, type FileCode, type Problem } from '../../problem/problem.js';
import type { Mapping } from '../../schema/mapping.js';
import { projectFactsOf, type ProjectFacts } from '../../view/project.js';
import { textInCommit } from '../git/commits.js';
import type { Revision } from '../mission/folder.js';
import type { Survey } from '../mission/survey.js';

function readSettingsFile({ site, files }: Pick<Survey, 'site' | 'files'>, name: string) {
  const file = join(site.mainRoot, '.kittify', name);
  return files
    .text(file, DATA_LIMIT)
    .andThen((text) =>
      text === null ? ok({}) : parseYamlMapping(text, { syntax: 'config-invalid' }),
    )
    .mapErr((problem) => inFile(file, problem));
}

/** Why a project's `.kittify/config.yaml` cannot be read. */
export type ConfigError = Problem<'config-invalid' | FileCode | InputCode>;

/** The project's `.kittify/config.yaml`. A missing one is empty. */
export function readConfig(survey: Pick<Survey, 'site' | 'files'>): Result<Mapping, ConfigError> {
  return readSettingsFile(survey, 'config.yaml');
}

/** The project's `.kittify/metadata.yaml`. One that is missing or broken is empty. */
export function readMetadata(survey: Pick<Survey, 'site' | 'files'>): Mapping {
  return readSettingsFile(survey, 'metadata.yaml').unwrapOr({});
}

/** A project's name and version as they stand in a folder, or in a commit. A broken file says nothing. */
export async function readProjectFacts(
  { site, files, read }: Survey,
  root: string,
  revision: Revision | null,
): Promise<ProjectFacts> {
  const settings = async (name: string) => {
    const text = revision
      ? await textInCommit(read, revision.commit, posix.join(site.prefix, '.kittify', name))
      : files.text(join(root, '.kittify', name), DATA_LIMIT);
    const found = text.unwrapOr(null);
    return found === null ? {} : parseYamlMapping(found, { syntax: 'config-invalid' }).unwrapOr({});
  };
  return projectFactsOf(await settings('config.yaml'), await settings('metadata.yaml'));
}
