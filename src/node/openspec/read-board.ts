import { basename, join, posix } from 'node:path';
import { err, ok, Result, safeTry, type ResultAsync } from 'neverthrow';
import { DATA_LIMIT, MARKDOWN_LIMIT, type Limit } from '../../format/limits.js';
import { assembleChange, QUESTION_FILE } from '../../openspec/assemble.js';
import type { Change } from '../../openspec/change.js';
import { METADATA_FILE, parseMetadata, type MetadataCode } from '../../openspec/metadata.js';
import { nestedChanges, nestedChangesIn } from '../../openspec/nesting.js';
import { DEFAULT_SCHEMA, hasWildcard, trackedGlobOf } from '../../openspec/schema.js';
import { inFile, quote, type FileCode, type Problem } from '../../problem/problem.js';
import type { Mapping } from '../../schema/mapping.js';
import { isBlank } from '../../text/text.js';
import type { FileResult } from '../files/content.js';
import type { Files } from '../files/files.js';
import { mapInSlices } from '../files/pacing.js';
import { folderNotFound, openSite } from '../project/site.js';

/** The changes of an OpenSpec project. */
export interface OpenSpecBoard {
  /** The active ones, then the archived ones, each by folder name. */
  readonly changes: readonly Change[];
  /** What is wrong in the project's configuration. Each change has diagnostics of its own. */
  readonly diagnostics: readonly Problem<
    MetadataCode | FileCode | 'change-nested' | 'store-elsewhere'
  >[];
}

export const ARCHIVE_FOLDER = 'archive';

const TASKS_FILE = 'tasks.md';
type Tracks = (path: string) => boolean;

interface Project {
  readonly root: string;
  readonly files: Files;
  readonly defaultSchema: string;
  /** Only the schemas that track something other than `tasks.md`. */
  readonly schemas: ReadonlyMap<unknown, Tracks>;
}

export const changesFolder = (root: string) => join(root, 'openspec', 'changes');

function readYaml(
  files: Files,
  file: string,
): Result<Mapping | null, Problem<MetadataCode | FileCode>> {
  return files
    .text(file, DATA_LIMIT)
    .andThen((text) =>
      text === null ? ok(null) : parseMetadata(text).mapErr((problem) => inFile(file, problem)),
    );
}

function readOpenSpecConfig(
  root: string,
  files: Files,
): Result<Mapping, Problem<MetadataCode | FileCode>> {
  const read = (name: string) => readYaml(files, join(root, 'openspec', name));
  return read('config.yaml').andThen((config) =>
    config ? ok(config) : read('config.yml').map((other) => other ?? {}),
  );
}

export function readDefaultSchema(
  root: string,
  files: Files,
): Result<string, Problem<MetadataCode | FileCode>> {
  return readOpenSpecConfig(root, files).map(({ schema }) =>
    typeof schema === 'string' ? schema : DEFAULT_SCHEMA,
  );
}

/** Set for a folder that only groups other changes. Looking deeper waits until it has no file of its own. */
export function nestingOf(files: Files, directory: string): Problem<'change-nested'> | undefined {
  const hasOwnFile = files
    .list(directory)
    .unwrapOr([])
    .some((entry) => entry.isFile() && !entry.name.startsWith('.'));
  const nested = hasOwnFile ? [] : nestedChangesIn(files.walk(directory).unwrapOr([]));
  return nested.length > 0
    ? inFile(directory, nestedChanges(basename(directory), nested))
    : undefined;
}

function storeDiagnostics(root: string, files: Files): Problem<'store-elsewhere'>[] {
  const { store } = readOpenSpecConfig(root, files).unwrapOr<Mapping>({});
  // OpenSpec follows the key only from a project that has no changes or specs of its own.
  if (
    isBlank(store) ||
    ['changes', 'specs'].some((name) => files.isFolder(join(root, 'openspec', name)))
  )
    return [];
  const message = `This project keeps its changes in the store ${quote(store)}. Pass that store's folder instead; "openspec store list" shows it.`;
  return [inFile(join(root, 'openspec'), { code: 'store-elsewhere', field: 'store', message })];
}

async function readSchemas(root: string, files: Files): Promise<Map<unknown, Tracks>> {
  const folder = join(root, 'openspec', 'schemas');
  const schemas = new Map<unknown, Tracks>();
  for (const { name } of files.list(folder).unwrapOr([])) {
    const glob = trackedGlobOf(
      files.text(join(folder, name, 'schema.yaml'), DATA_LIMIT).unwrapOr(null) ?? '',
    );
    if (!glob || glob === TASKS_FILE) continue;
    const { default: picomatch } = await import('picomatch');
    Result.fromThrowable(() =>
      schemas.set(
        name,
        hasWildcard(glob)
          ? picomatch(glob, { posix: true })
          : (path) => path === posix.normalize(glob),
      ),
    )();
  }
  return schemas;
}

/** The text of all the files that hold a change's checkboxes. */
function readTasks(
  files: Files,
  directory: string,
  tracks: Tracks | undefined,
): FileResult<string> {
  return (
    tracks
      ? files.walk(directory).map((paths) => paths.filter((path) => tracks(path)))
      : (ok([]) as FileResult<string[]>)
  )
    .andThen((paths) =>
      Result.combine(
        (paths.length > 0 ? paths : [TASKS_FILE]).map((path) =>
          files.text(join(directory, path), MARKDOWN_LIMIT),
        ),
      ),
    )
    .map((texts) => texts.join('\n'));
}

function readChange(
  { root, files, ...project }: Project,
  folder: string,
  archived: boolean,
): Change {
  const directory = join(changesFolder(root), archived ? ARCHIVE_FOLDER : '', folder);
  const read = (name: string, limit: Limit) => ({
    file: join(directory, name),
    text: files.text(join(directory, name), limit),
  });
  const worktree = join(root, '.worktrees', folder);
  return assembleChange({
    folder,
    directory,
    archived,
    metadata: read(METADATA_FILE, DATA_LIMIT),
    question: () => read(QUESTION_FILE, MARKDOWN_LIMIT),
    tasks: (metadata) => {
      const tracks = project.schemas.get(metadata ? metadata.schema : project.defaultSchema);
      const tasksIn = (file: string) => ({ file, text: readTasks(files, file, tracks) });
      const hasWorktree = !archived && files.isFolder(worktree);
      return {
        own: tasksIn(directory),
        inWorktree: hasWorktree ? tasksIn(join(changesFolder(worktree), folder)) : null,
      };
    },
  });
}

/** Reads the active and archived changes under `<root>/openspec`. One bad change never hides the others. */
export function readOpenSpecBoard(
  root: string,
): ResultAsync<OpenSpecBoard, Problem<'folder-not-found' | FileCode>> {
  return safeTry<OpenSpecBoard, Problem<'folder-not-found' | FileCode>>(async function* () {
    const site = yield* openSite(root);
    const files = site.newFiles();
    const { stats } = yield* files.locate(join(site.root, 'openspec'));
    if (!stats?.isDirectory()) return err(folderNotFound(join(site.root, 'openspec')));
    const foldersIn = (path: string) =>
      files
        .list(path)
        .map((entries) => entries.filter((entry) => !entry.isFile()).map(({ name }) => name));
    const folders = (yield* foldersIn(changesFolder(site.root))).filter(
      (name) => name !== ARCHIVE_FOLDER,
    );
    const nestings = await mapInSlices(folders, (name) =>
      nestingOf(files, join(changesFolder(site.root), name)),
    );
    const active = folders.filter((_, index) => !nestings[index]);
    const archived = yield* foldersIn(join(changesFolder(site.root), ARCHIVE_FOLDER));
    const defaultSchema = readDefaultSchema(site.root, files);
    const project = {
      root: site.root,
      files,
      defaultSchema: defaultSchema.unwrapOr(DEFAULT_SCHEMA),
      schemas: await readSchemas(site.root, files),
    };
    return ok({
      changes: [
        ...(await mapInSlices(active, (folder) => readChange(project, folder, false))),
        ...(await mapInSlices(archived, (folder) => readChange(project, folder, true))),
      ],
      diagnostics: [
        ...(defaultSchema.isErr() ? [defaultSchema.error] : []),
        ...storeDiagnostics(site.root, files),
        ...nestings.filter((nesting) => nesting !== undefined),
      ],
    });
  });
}
