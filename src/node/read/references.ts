import { err, ok, okAsync, type Result, type ResultAsync } from 'neverthrow';
import type { FileResult } from '../../format/folder.js';
import { MARKDOWN_LIMIT } from '../../format/limits.js';
import type { HandleError } from '../../mission/handle.js';
import type { MissionIdentity } from '../../mission/identity.js';
import { TASKS_FOLDER } from '../../mission/layout.js';
import { inFile, quote, type Problem } from '../../problem/problem.js';
import type { ReviewCycleCode } from '../../review/cycle.js';
import type { ReferenceDiagnostic } from '../../review/fix-mode.js';
import { checkNamedReview } from '../../review/named-review.js';
import { artifactPath, pointerParts } from '../../review/pointer.js';
import type { PointerCode, PointerParts, ReviewPointer } from '../../review/pointer.js';
import { classifyReference, type Reference } from '../../review/reference.js';
import { readWPFile } from '../../work-package/metadata.js';
import type { Files } from '../files/files.js';
import { resolveTyped } from '../files/paths.js';
import { locateByHandle } from '../locate/handle.js';
import { artifactFolders, type MissionHome, type OpenError } from '../locate/home.js';
import { withRepository, type Repository } from '../repository/repository.js';

/** Where a `reviewRef` leads. */
export type ResolvedReference = {
  readonly diagnostics: readonly ReferenceDiagnostic[];
} &
  /** A sentinel such as `force-override`, which is not meant to lead anywhere. */
  (
    | { readonly kind: 'sentinel'; readonly path: null; readonly reason: null }
    /** `path` is absolute, or `<branch>:<path>` for a file that is not checked out. */
    | {
        readonly kind: 'canonical' | 'legacy' | 'path';
        readonly path: string;
        readonly reason: null;
      }
    | {
        readonly kind: 'canonical' | 'legacy' | 'path';
        readonly path: null;
        readonly reason: Unresolved;
      }
  );

/** Why a reference leads to no review. */
export type Unresolved =
  OpenError | HandleError<MissionIdentity> | Problem<ReviewCycleCode | 'pointer-unresolved'>;

const unresolved = (message: string) => ({ code: 'pointer-unresolved', message }) as const;

function findReview(home: MissionHome, parts: PointerParts) {
  const [plan, path] = [home.plan.folder, artifactPath(parts)];
  const authoredId = () =>
    plan.head(`${TASKS_FOLDER}/${parts.wpSlug}.md`).andThen(readWPFile).unwrapOr(null)?.metadata.id;
  for (const folder of artifactFolders(home)) {
    const read = folder.text(path, MARKDOWN_LIMIT);
    if (read.isErr()) return err(read.error);
    const [file, text] = [folder.nameOf(path), read.value];
    if (text === null) continue;
    return checkNamedReview(text, parts, home.meta.identity, authoredId)
      .map(() => ({ file, text }))
      .mapErr((problem) => inFile(file, problem));
  }
  return err(inFile(plan.nameOf(path), unresolved('There is no such file.')));
}

/** `near` is the mission whose log holds the pointer. Most pointers name that one. */
export function resolvePointer(
  repository: Repository,
  pointer: ReviewPointer,
  near?: MissionHome,
): ResultAsync<{ readonly file: string; readonly text: string }, Unresolved> {
  const parts = pointerParts(pointer);
  const { folder, id } = near?.meta.identity ?? {};
  const isNear = near && (parts.mission === folder || parts.mission === id);
  const located: ResultAsync<{ home: MissionHome }, Unresolved> = isNear
    ? okAsync({ home: near })
    : locateByHandle(repository, parts.mission);
  return located.andThen(({ home }) => findReview(home, parts));
}

/** The file that a reference names by its path from `base`. Null when there is none. */
export function fileAt(files: Files, base: string, reference: string): FileResult<string | null> {
  const path = resolveTyped(base, reference);
  return files.locate(path).map(({ stats }) => (stats?.isFile() ? path : null));
}

function resolvePath(
  files: Files,
  base: string | undefined,
  path: string | null,
): Result<string, Unresolved> {
  if (!path) return err(unresolved('It names no file.'));
  if (base === undefined)
    return err(unresolved('Its file would be inside .git, and there is no git repository here.'));
  return fileAt(files, base, path).andThen((file) =>
    file === null ? err(unresolved(`There is no file ${quote(path)} in ${base}.`)) : ok(file),
  );
}

export async function resolveReference(
  repository: Repository,
  reference: Reference,
  near?: MissionHome,
): Promise<ResolvedReference> {
  const { files, git, mainRoot } = repository;
  const { kind } = reference;
  if (kind === 'sentinel') return { kind, path: null, reason: null, diagnostics: [] };
  const diagnostics: ReferenceDiagnostic[] = kind === 'legacy' ? [reference.diagnostic] : [];
  const found =
    kind === 'canonical'
      ? await resolvePointer(repository, reference.pointer, near).map(({ file }) => file)
      : resolvePath(files, kind === 'legacy' ? git?.path : mainRoot, reference.path);
  if (found.isOk()) return { kind, path: found.value, reason: null, diagnostics };
  const reason = found.error;
  if (kind !== 'canonical' && reason.code === 'path-outside-repository') diagnostics.push(reason);
  return { kind, path: null, reason, diagnostics };
}

/** Finds the file that a `reviewRef` from the log leads to. Only a malformed pointer is an error. */
export function resolveReviewReference(
  root: string,
  reference: string,
): ResultAsync<ResolvedReference, Problem<PointerCode | 'folder-not-found'>> {
  return withRepository(root, (repository) =>
    classifyReference(typeof reference === 'string' ? reference : '').asyncMap((read) =>
      resolveReference(repository, read),
    ),
  );
}
