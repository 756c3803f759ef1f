import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { err, ok, okAsync, type Result, type ResultAsync } from 'neverthrow';
import { MARKDOWN_LIMIT } from '../../format/limits.js';
import type { HandleError } from '../../mission/handle.js';
import type { MissionIdentity } from '../../mission/identity.js';
import { TASKS_FOLDER } from '../../mission/layout.js';
import { inFile, quote, type Problem } from '../../problem/problem.js';
import { parseReviewCycle, type ReviewCycle, type ReviewCycleCode } from '../../review/cycle.js';
import type { ReferenceDiagnostic } from '../../review/fix-mode.js';
import {
  artifactPath,
  pointerParts,
  type PointerCode,
  type PointerParts,
  type ReviewPointer,
} from '../../review/pointer.js';
import { classifyReference, type Reference } from '../../review/reference.js';
import { belongsTo } from '../../work-package/file-name.js';
import { readWPFile } from '../../work-package/metadata.js';
import type { FileResult } from '../files/content.js';
import { artifactFolders, type OpenError, type OpenMission } from '../mission/open.js';
import { withSurvey, type Survey } from '../mission/survey.js';
import { openByHandle } from '../project/lookup.js';
import { openSite } from '../project/site.js';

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

/** A review that a pointer leads to. */
export interface FoundReview {
  readonly file: string;
  readonly text: string;
}

/** The review that a pointer names, if it is valid and says that it is that review. */
function findReview(open: OpenMission, parts: PointerParts): Result<FoundReview, Unresolved> {
  const { folder: name, slug } = open.meta.identity;
  const plan = open.home.plan.place.folder;
  const path = artifactPath(parts);
  const unresolved = (message: string) => err({ code: 'pointer-unresolved', message } as const);
  const authoredId = () =>
    plan.head(`${TASKS_FOLDER}/${parts.wpSlug}.md`).andThen(readWPFile).unwrapOr(null)?.metadata.id;
  const isNamed = ({ cycleNumber, missionSlug, wpId }: ReviewCycle) =>
    cycleNumber === parts.cycleNumber &&
    (missionSlug === name || missionSlug === slug) &&
    (belongsTo(parts.wpSlug, wpId) || wpId === authoredId());
  for (const folder of artifactFolders(open)) {
    const read = folder.text(path, MARKDOWN_LIMIT);
    if (read.isErr()) return err(read.error);
    const [file, text] = [folder.nameOf(path), read.value];
    if (text === null) continue;
    return parseReviewCycle(text)
      .andThen((cycle) =>
        isNamed(cycle)
          ? ok({ file, text })
          : unresolved('It names another mission, work package or cycle.'),
      )
      .mapErr((problem) => inFile(file, problem));
  }
  return unresolved('There is no such file.').mapErr((problem) =>
    inFile(plan.nameOf(path), problem),
  );
}

/** `near` is the mission whose log holds the pointer. Most pointers name that one. */
export function resolvePointer(
  survey: Survey,
  pointer: ReviewPointer,
  near?: OpenMission,
): ResultAsync<FoundReview, Unresolved> {
  const parts = pointerParts(pointer);
  const { folder, id } = near?.meta.identity ?? {};
  const isNear = near && (parts.mission === folder || parts.mission === id);
  return (isNear ? okAsync(near) : openByHandle(survey, parts.mission)).andThen((open) =>
    findReview(open, parts),
  );
}

/** The file that a reference names by its path from `base`. Null when there is none. */
export function fileAt(
  { files }: Survey,
  base: string,
  reference: string,
): FileResult<string | null> {
  const path = resolve(base, reference.replace(/^~(?=[\\/])/, homedir));
  return files.locate(path).map(({ stats }) => (stats?.isFile() ? path : null));
}

export async function resolveReference(
  survey: Survey,
  reference: Reference,
  near?: OpenMission,
): Promise<ResolvedReference> {
  const { site } = survey;
  const { kind } = reference;
  if (kind === 'sentinel') return { kind, path: null, reason: null, diagnostics: [] };
  const diagnostics = kind === 'legacy' ? [reference.diagnostic] : [];
  const nowhere = (message: string) => err({ code: 'pointer-unresolved', message } as const);
  const byPath = (base: string | undefined, path: string | null): Result<string, Unresolved> =>
    path && base !== undefined
      ? fileAt(survey, base, path).andThen((file) =>
          file === null ? nowhere(`There is no file ${quote(path)} in ${base}.`) : ok(file),
        )
      : nowhere(
          path
            ? 'Its file would be inside .git, and there is no git repository here.'
            : 'It names no file.',
        );
  const found =
    kind === 'canonical'
      ? await resolvePointer(survey, reference.pointer, near).map(({ file }) => file)
      : byPath(kind === 'legacy' ? site.repository?.gitDirectory : site.mainRoot, reference.path);
  if (found.isOk()) return { kind, path: found.value, reason: null, diagnostics };
  const reason = found.error;
  const escape =
    kind !== 'canonical' && reason.code === 'path-outside-repository'
      ? [{ ...reason, code: reason.code }]
      : [];
  return { kind, path: null, reason, diagnostics: [...diagnostics, ...escape] };
}

/** Finds the file that a `reviewRef` from the log leads to. Only a malformed pointer is an error. */
export function resolveReviewReference(
  root: string,
  reference: string,
): ResultAsync<ResolvedReference, Problem<PointerCode | 'folder-not-found'>> {
  return openSite(root).asyncAndThen((site) =>
    classifyReference(typeof reference === 'string' ? reference : '').asyncAndThen((read) =>
      withSurvey(site, async (survey) => ok(await resolveReference(survey, read))),
    ),
  );
}
