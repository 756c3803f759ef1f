import { err, ok, type Result } from 'neverthrow';
import type { InputCode } from '../format/limits.js';
import { parseYamlMapping } from '../format/yaml.js';
import { inFile, type FileCode, type Problem } from '../problem/problem.js';
import { valueAt, type Mapping } from '../schema/mapping.js';
import { isBlank } from '../text/text.js';

/** Why one of a project's `.kittify` files cannot be read. */
export type ConfigError = Problem<'config-invalid' | FileCode | InputCode>;

/** What a project's `.kittify` files say of it. */
export interface ProjectFacts {
  /** The `project.slug` of `config.yaml`. */
  readonly name: string | null;
  /** The version of Spec Kitty that it was last upgraded to, such as `3.2.6rc3`. */
  readonly version: string | null;
  readonly schemaVersion: number | null;
  /** Whether that schema is the one that Spec Kitty 3.2 and 4 support. */
  readonly health: 'healthy' | 'schema_drift';
  /** Says why, when one of those files cannot be read. Its facts are then null. */
  readonly settingsDiagnostics: readonly ConfigError[];
}

/** A missing file is empty. */
export function parseSettings(
  file: string,
  read: Result<string | null, Problem<FileCode>>,
): Result<Mapping, ConfigError> {
  return read
    .andThen((text) =>
      text === null ? ok({}) : parseYamlMapping(text, { syntax: 'config-invalid' }),
    )
    .mapErr((problem) => inFile(file, problem));
}

const SUPPORTED_SCHEMA = 3;

export function projectFactsOf(
  ...files: [config: Result<Mapping, ConfigError>, metadata: Result<Mapping, ConfigError>]
): ProjectFacts {
  const [config, metadata = {}] = files.map((file) => file.unwrapOr({}));
  const [name, version, schema] = [
    valueAt(config, 'project', 'slug'),
    valueAt(metadata, 'spec_kitty', 'version'),
    valueAt(metadata, 'spec_kitty', 'schema_version'),
  ];
  const schemaVersion = typeof schema === 'string' && /^\d+$/.test(schema) ? Number(schema) : null;
  return {
    name: typeof name === 'string' && !isBlank(name) ? name : null,
    version: typeof version === 'string' && !isBlank(version) ? version.trim() : null,
    schemaVersion,
    health: schemaVersion === SUPPORTED_SCHEMA ? 'healthy' : 'schema_drift',
    settingsDiagnostics: files.flatMap((file) => (file.isErr() ? [file.error] : [])),
  };
}

/** Spec Kitty raises the schema's version to stop older writers. */
export function checkSchema({
  schemaVersion,
}: ProjectFacts): Result<void, Problem<'schema-too-new'>> {
  if (schemaVersion === null || schemaVersion <= SUPPORTED_SCHEMA) return ok();
  const message = `A newer Spec Kitty has raised this project's schema_version to ${schemaVersion}, and this library writes version ${SUPPORTED_SCHEMA}. Upgrade worklanes.`;
  return err({ code: 'schema-too-new', message });
}
