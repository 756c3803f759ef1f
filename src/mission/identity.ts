import type { Result } from 'neverthrow';
import { parseJsonObject } from '../format/json.js';
import type { InputCode } from '../format/limits.js';
import { missionTypeOf, parseMissionNumber } from '../log/status-json.js';
import type { Problem } from '../problem/problem.js';
import type { Mapping } from '../schema/mapping.js';
import { isSafeSegment } from '../text/segment.js';

/** How a mission's work is spread over branches, by Spec Kitty's name for it. */
export type Topology = 'single_branch' | 'lanes' | 'coord' | 'lanes_with_coord' | 'unknown';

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
  /** Such as `software-dev`. */
  readonly type: string | null;
  readonly friendlyName: string | null;
  readonly targetBranch: string | null;
  readonly topology: Topology;
  /** The branch that Spec Kitty 4 made for the whole mission. */
  readonly ownBranch: string | null;
  /** Set when `meta.json` has a `coordination_branch`, and its topology is absent or a `coord` one. */
  readonly coordination: { readonly branch: string; readonly folder: string } | null;
}

export interface MissionMeta {
  readonly identity: MissionIdentity;
  /** Every key of the file. */
  readonly fields: Mapping;
  readonly diagnostics: readonly Problem<'meta-number-invalid'>[];
}

const textOf = (value: unknown) =>
  typeof value === 'string' && value.trim() !== '' ? value : null;

export const withoutNumber = (folder: string) => folder.replace(/^\d{3}-/, '');

export const withoutMid8 = (folder: string) => folder.replace(/-[\dA-Z]{8}$/, '');

/** The first 8 characters of the id, which Spec Kitty puts in the names of folders and branches. */
export function mid8Of({ id, folder }: Pick<MissionIdentity, 'id' | 'folder'>): string | null {
  return id?.slice(0, 8) ?? /-(\d[\dA-Z]{7})$/.exec(folder)?.[1] ?? null;
}

function topologyOf(meta: Mapping): Topology {
  const named = textOf(meta.topology)?.trim().toLowerCase();
  if (named === undefined) return textOf(meta.coordination_branch) ? 'coord' : 'unknown';
  const known = ['single_branch', 'lanes', 'coord', 'lanes_with_coord'] as const;
  return known.find((name) => name === named) ?? 'unknown';
}

function coordinationOf(meta: Mapping, slug: string, topology: Topology) {
  const branch = textOf(meta.coordination_branch);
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
      const topology = topologyOf(meta);
      return {
        identity: {
          folder,
          slug,
          id: textOf(meta.mission_id),
          number: number.unwrapOr(null),
          type: missionTypeOf(meta),
          friendlyName: textOf(meta.friendly_name),
          targetBranch: textOf(meta.target_branch),
          topology,
          ownBranch: textOf(meta.mission_branch),
          coordination: coordinationOf(meta, slug, topology),
        },
        fields: meta,
        diagnostics: number.isErr() ? [number.error] : [],
      };
    },
  );
}
