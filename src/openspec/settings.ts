import { ok, Result } from 'neverthrow';
import type { Folder } from '../format/folder.js';
import { DATA_LIMIT } from '../format/limits.js';
import { inFile, quote, type FileCode, type Problem } from '../problem/problem.js';
import type { Mapping } from '../schema/mapping.js';
import { isBlank } from '../text/text.js';
import { parseMetadata, type MetadataCode } from './metadata.js';
import { DEFAULT_SCHEMA, hasWildcard, trackedGlobOf } from './schema.js';

/** Something wrong in a project's configuration. */
export type SettingsDiagnostic = Problem<MetadataCode | FileCode | 'store-elsewhere'>;

export const TASKS_FILE = 'tasks.md';

/** What a project's `openspec` folder says of all its changes. */
export interface Settings {
  readonly defaultSchema: string;
  /** Whether a file holds checkboxes, for each schema that tracks something other than `tasks.md`. */
  readonly trackers: ReadonlyMap<unknown, (path: string) => boolean>;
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

export const defaultSchemaOf = (project: Folder) =>
  configOf(project).map(({ schema }) => (typeof schema === 'string' ? schema : DEFAULT_SCHEMA));

export async function settingsOf(project: Folder): Promise<Settings> {
  const trackers = new Map<unknown, (path: string) => boolean>();
  for (const { name } of project.list('openspec/schemas').unwrapOr([])) {
    const text = project.text(`openspec/schemas/${name}/schema.yaml`, DATA_LIMIT).unwrapOr(null);
    const glob = trackedGlobOf(text ?? '');
    if (!glob || glob === TASKS_FILE) continue;
    const { default: picomatch } = await import('picomatch');
    const isNamed = (path: string) => path === glob.replace(/^(?:\.\/)+/, '');
    Result.fromThrowable(() =>
      trackers.set(name, hasWildcard(glob) ? picomatch(glob, { posix: true }) : isNamed),
    )();
  }
  const defaultSchema = defaultSchemaOf(project);
  const diagnostics: SettingsDiagnostic[] = defaultSchema.isErr() ? [defaultSchema.error] : [];
  const { store } = configOf(project).unwrapOr<Mapping>({});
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
  return { defaultSchema: defaultSchema.unwrapOr(DEFAULT_SCHEMA), trackers, diagnostics };
}
