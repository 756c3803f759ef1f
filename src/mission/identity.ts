import { err, ok, type Result } from 'neverthrow';
import { parseJsonObject, type Mapping } from '../input/json.js';
import type { InputCode } from '../input/limits.js';
import { listSome, quote, type Problem } from '../input/problem.js';
import { isSafeSegment } from '../input/text.js';
import { missionTypeOf, parseMissionNumber } from '../log/status-json.js';

/** What names a mission, from its folder and its `meta.json`. */
export interface MissionIdentity {
  /** The name of its folder under `kitty-specs`. */
  readonly folder: string;
  /** The folder's name, unless `meta.json` gives another. */
  readonly slug: string;
  /** A ULID: the only identity that is unique. */
  readonly id: string | null;
  /** For display. Missions may share one. */
  readonly number: number | null;
  readonly type: string;
  readonly friendlyName: string | null;
  readonly targetBranch: string | null;
  /** Set when the mission keeps its live log on a branch of its own. */
  readonly coordination: { readonly branch: string; readonly folder: string } | null;
}

export interface MissionMeta {
  readonly identity: MissionIdentity;
  readonly diagnostics: readonly Problem<'meta-number-invalid'>[];
}

const textOf = (value: unknown) =>
  typeof value === 'string' && value.trim() !== '' ? value : null;

function coordinationOf(meta: Mapping, slug: string): MissionIdentity['coordination'] {
  const branch = textOf(meta.coordination_branch);
  const topology = textOf(meta.topology)?.toLowerCase() ?? 'coord';
  if (branch === null || (topology !== 'coord' && topology !== 'lanes_with_coord')) return null;
  const mid8 = textOf(meta.mid8) ?? textOf(meta.mission_id)?.slice(0, 8);
  const needsSuffix = isSafeSegment(mid8) && !slug.endsWith(`-${mid8}`);
  return { branch, folder: needsSuffix ? `${slug}-${mid8}` : slug };
}

/** `text` is undefined when the mission has no `meta.json`. */
export function parseMissionMeta(
  text: unknown,
  folder: string,
): Result<MissionMeta, Problem<'meta-unreadable' | InputCode>> {
  return parseJsonObject(text ?? '{}', { syntax: 'meta-unreadable', shape: 'meta-unreadable' }).map(
    (meta) => {
      const declared = textOf(meta.mission_slug) ?? meta.slug;
      const slug = isSafeSegment(declared) ? declared : folder;
      const number = parseMissionNumber(meta, 'meta-number-invalid');
      return {
        identity: {
          folder,
          slug,
          id: textOf(meta.mission_id),
          number: number.unwrapOr(null),
          type: missionTypeOf(meta),
          friendlyName: textOf(meta.friendly_name),
          targetBranch: textOf(meta.target_branch),
          coordination: coordinationOf(meta, slug),
        },
        diagnostics: number.isErr() ? [number.error] : [],
      };
    },
  );
}

/** A handle names no mission, or several. */
export interface HandleError<M> extends Problem<'mission-not-found' | 'mission-ambiguous'> {
  readonly candidates: readonly M[];
}

const HANDLE_RULES: readonly ((handle: string, mission: MissionIdentity) => boolean)[] = [
  (handle, { id }) => id === handle,
  (handle, { id }) => handle.length === 8 && id?.startsWith(handle) === true,
  (handle, { folder }) => folder === handle,
  (handle, { folder }) => folder.replace(/^\d{3}-/, '') === handle,
  (handle, { folder }) => /^\d{3}(?=-)/.exec(folder)?.[0] === handle,
];

/**
 * Finds a mission by its id, the id's first 8 characters, its folder, the folder without `NNN-`,
 * or that number. As in Spec Kitty, only missions with an id take part.
 */
export function findMission<M extends MissionIdentity>(
  missions: readonly M[],
  handle: string,
): Result<M, HandleError<M>> {
  const named = missions.filter(({ id }) => id !== null);
  for (const matches of HANDLE_RULES) {
    const candidates = named.filter((mission) => matches(handle, mission));
    if (candidates.length === 1) return ok(candidates[0] as M);
    if (candidates.length > 1) {
      const folders = listSome(candidates.map(({ folder }) => folder));
      return err({
        code: 'mission-ambiguous',
        message: `${quote(handle)} matches ${folders}. Use a mission's full id.`,
        candidates,
      });
    }
  }
  return err({
    code: 'mission-not-found',
    message: `No mission with a mission_id matches ${quote(handle)}. Use its id or its folder's name.`,
    candidates: [],
  });
}
