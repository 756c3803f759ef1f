import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { err, ok, okAsync, type Result, type ResultAsync } from 'neverthrow';
import { MARKDOWN_LIMIT } from '../../input/limits.js';
import { inFile, type FileCode, type Problem } from '../../input/problem.js';
import { findMission } from '../../mission/identity.js';
import { parseReviewCycle, type ReviewCycle, type ReviewCycleCode } from '../../review/cycle.js';
import {
  artifactPath,
  pointerParts,
  type PointerCode,
  type ReviewPointer,
} from '../../review/pointer.js';
import { classifyReference, type Reference } from '../../review/reference.js';
import { belongsTo } from '../../work-package/file-name.js';
import { readWPFile } from '../../work-package/metadata.js';
import type { Files } from '../files/files.js';
import { readIdentities } from '../mission/identities.js';
import { missionDirectory, readMeta } from '../mission/locate.js';
import { findArtifactFolders } from '../mission/log-home.js';
import { openSite, type Site } from '../project/site.js';

/** Where a `reviewRef` leads. */
export interface ResolvedReference {
  readonly kind: 'canonical' | 'legacy' | 'sentinel' | 'path';
  /** Absolute. Null when it leads to no file inside the repository, or to no valid review. */
  readonly path: string | null;
  readonly warnings: readonly Problem<'pointer-legacy' | 'pointer-legacy-malformed' | FileCode>[];
}

type Unresolved = Problem<
  ReviewCycleCode | FileCode | 'mission-not-found' | 'mission-ambiguous' | 'pointer-unresolved'
>;

function findDirectory(site: Site, files: Files, handle: string): Result<string, Unresolved> {
  const named = missionDirectory(site, files, handle);
  if (files.isFolder(named)) return ok(named);
  return readIdentities(site, files).andThen((missions) => {
    const [bySlug, ...others] = missions.filter(({ slug }) => slug === handle);
    return (bySlug && others.length === 0 ? ok(bySlug) : findMission(missions, handle)).map(
      ({ directory }) => directory,
    );
  });
}

/** The path of the artifact that a pointer names, if it is valid and says that it is that artifact. */
export function resolvePointer(
  site: Site,
  files: Files,
  pointer: ReviewPointer,
): Result<string, Unresolved> {
  const parts = pointerParts(pointer);
  return findDirectory(site, files, parts.mission).andThen((directory) => {
    const own = join(directory, artifactPath(parts));
    const exists = (file: string) => files.has(file);
    // The main checkout's copy of a coordinated mission's review is untracked, so a clone lacks it.
    const path = exists(own)
      ? own
      : (findArtifactFolders({ site, directory }, files)
          .map((folder) => join(folder, artifactPath(parts)))
          .find(exists) ?? own);
    const unresolved = (message: string) => err({ code: 'pointer-unresolved', message } as const);
    const slug = () => readMeta({ site, directory }, files).unwrapOr(null)?.identity.slug;
    const authoredId = () =>
      files
        .head(join(directory, 'tasks', `${parts.wpSlug}.md`))
        .andThen(readWPFile)
        .unwrapOr(null)?.metadata.id;
    const isNamed = ({ cycleNumber, missionSlug, wpId }: ReviewCycle) =>
      cycleNumber === parts.cycleNumber &&
      (missionSlug === basename(directory) || missionSlug === slug()) &&
      (belongsTo(parts.wpSlug, wpId) || wpId === authoredId());
    return files
      .text(path, MARKDOWN_LIMIT)
      .andThen((text): Result<ReviewCycle, Unresolved> =>
        text === null ? unresolved('There is no such file.') : parseReviewCycle(text),
      )
      .andThen((cycle) =>
        isNamed(cycle) ? ok(path) : unresolved('It names another mission, work package or cycle.'),
      )
      .mapErr((problem) => inFile(path, problem));
  });
}

export function resolveReference(
  site: Site,
  files: Files,
  reference: Reference,
): ResolvedReference {
  const { kind } = reference;
  if (kind === 'sentinel') return { kind, path: null, warnings: [] };
  if (kind === 'canonical') {
    return {
      kind,
      path: resolvePointer(site, files, reference.pointer).unwrapOr(null),
      warnings: [],
    };
  }
  const warnings = kind === 'legacy' ? [reference.warning] : [];
  const base = kind === 'legacy' ? site.repository?.gitDirectory : site.mainRoot;
  if (!reference.path || base === undefined) return { kind, path: null, warnings };
  const path = resolve(base, reference.path.replace(/^~(?=[\\/])/, homedir));
  return files.locate(path).match(
    ({ stats }) => ({ kind, path: stats?.isFile() ? path : null, warnings }),
    (problem) => ({
      kind,
      path: null,
      warnings: problem.code === 'path-outside-repository' ? [...warnings, problem] : warnings,
    }),
  );
}

/** Finds the file that a `reviewRef` from the log leads to. Only a malformed pointer is an error. */
export function resolveReviewReference(
  root: string,
  reference: string,
): ResultAsync<ResolvedReference, Problem<PointerCode | 'folder-not-found'>> {
  return openSite(root)
    .andThen((site) =>
      classifyReference(typeof reference === 'string' ? reference : '').map((read) =>
        resolveReference(site, site.newFiles(), read),
      ),
    )
    .asyncAndThen((resolved) => okAsync(resolved));
}
