import { err, ok, type Result } from 'neverthrow';
import type { Folder } from '../format/folder.js';
import { DATA_LIMIT, type InputCode } from '../format/limits.js';
import { inFile, quote, type FileCode, type Problem } from '../problem/problem.js';
import type { Mapping } from '../schema/mapping.js';
import { isBlank } from '../text/text.js';
import { parseMetadata, type MetadataCode } from './metadata.js';
import { BUILT_IN, DEFAULT_SCHEMA, parseSchema, type Schema } from './schema.js';

/** Something wrong in a project's configuration. */
export type SettingsDiagnostic = Problem<MetadataCode | FileCode | 'store-elsewhere'>;

/** Why a change's schema cannot be used. */
export type SchemaProblem = Problem<'schema-unknown' | 'schema-invalid' | FileCode | InputCode>;

/** What a project's `openspec` folder says of all its changes. */
export interface Settings {
  readonly defaultSchema: string;
  readonly schemaNamed: (name: string) => Result<Schema, SchemaProblem>;
  /** Equal for equal settings. */
  readonly signature: string;
  readonly diagnostics: readonly SettingsDiagnostic[];
}

function configOf(project: Folder): Result<Mapping, Problem<MetadataCode | FileCode>> {
  const read = (path: string) =>
    project
      .text(path, DATA_LIMIT)
      .andThen((text) => (text === null ? ok(null) : parseMetadata(text)))
      .mapErr((problem) => inFile(project.nameOf(path), problem));
  return read('openspec/config.yaml').andThen((config) =>
    config ? ok(config) : read('openspec/config.yml').map((other) => other ?? {}),
  );
}

const schemaIn = ({ schema }: Mapping) => (typeof schema === 'string' ? schema : DEFAULT_SCHEMA);

export const defaultSchemaOf = (project: Folder) => configOf(project).map(schemaIn);

export async function settingsOf(project: Folder): Promise<Settings> {
  const schemas = new Map<string, Result<Schema, SchemaProblem>>([[DEFAULT_SCHEMA, ok(BUILT_IN)]]);
  for (const { name } of project.list('openspec/schemas').unwrapOr([])) {
    const path = `openspec/schemas/${name}/schema.yaml`;
    const text = project.text(path, DATA_LIMIT);
    if (text.isOk() && text.value === null) continue;
    // Loaded on demand: few projects have a schema of their own.
    const { default: picomatch } = await import('picomatch');
    const schema = text.andThen((found) => parseSchema(found ?? '', picomatch));
    schemas.set(
      name,
      schema.mapErr((problem) => inFile(project.nameOf(path), problem)),
    );
  }
  const schemaNamed = (name: string) => {
    const message = `The schema ${quote(name)} is not in the project's openspec/schemas, so the artifacts are unknown and only tasks.md is counted. If it is in your own data folder, copy it there.`;
    return schemas.get(name) ?? err({ code: 'schema-unknown', field: 'schema', message } as const);
  };
  const config = configOf(project);
  const diagnostics: SettingsDiagnostic[] = config.isErr() ? [config.error] : [];
  const { store } = config.unwrapOr<Mapping>({});
  // OpenSpec follows the key only from a project that has no changes or specs of its own.
  if (
    !isBlank(store) &&
    !['changes', 'specs'].some((name) => project.isFolder(`openspec/${name}`))
  ) {
    const message = `This project keeps its changes in the store ${quote(store)}. Pass that store's folder instead; "openspec store list" shows it.`;
    diagnostics.push(
      inFile(project.nameOf('openspec'), { code: 'store-elsewhere', field: 'store', message }),
    );
  }
  const name = schemaIn(config.unwrapOr({}));
  return {
    defaultSchema: name,
    schemaNamed,
    signature: JSON.stringify([name, ...schemas]),
    diagnostics,
  };
}
