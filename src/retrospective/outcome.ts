import { match } from 'ts-pattern';
import type { HandleError } from '../mission/handle.js';
import type { Mission } from '../mission/mission.js';
import { withoutCanceled } from '../mission/readiness.js';
import { instantOf, type Time } from '../time/instant.js';

/** A mission as a retrospective outcome names it. */
export interface MissionRef {
  readonly id: string | null;
  readonly slug: string;
  readonly directory: string;
}

/** Where a mission stands with its retrospective. `path` is where the record is, or would go. */
export type RetrospectiveOutcome =
  | {
      readonly kind: 'found' | 'created' | 'missing';
      readonly mission: MissionRef;
      readonly path: string;
    }
  | {
      readonly kind: 'insufficient';
      readonly mission: MissionRef;
      readonly path: string;
      readonly missing: readonly string[];
    }
  | {
      readonly kind: 'malformed';
      readonly mission: MissionRef;
      readonly path: string;
      readonly detail: string;
    }
  | { readonly kind: 'mission-not-found'; readonly handle: string }
  | {
      readonly kind: 'mission-ambiguous';
      readonly handle: string;
      readonly candidates: readonly MissionRef[];
    };

export function refOf({ id, slug, directory }: MissionRef): MissionRef {
  return { id, slug, directory };
}

/** The outcome for a handle that names no mission, or several. */
export function unmatchedHandle(
  handle: string,
  { code: kind, candidates }: HandleError<MissionRef>,
): RetrospectiveOutcome {
  return kind === 'mission-ambiguous'
    ? { kind, handle, candidates: candidates.map(refOf) }
    : { kind, handle };
}

/** What a mission lacks for a record to be made without inventing anything. */
export function missingArtifacts(mission: Mission): string[] {
  const { documents, workPackages, log } = mission;
  const live = withoutCanceled(mission);
  return [
    ...['spec.md', 'plan.md', 'tasks.md'].filter((name) => !documents.includes(name)),
    ...(workPackages.some(({ file }) => file) ? [] : ['tasks/WP*.md']),
    ...(log.transitions.length > 0 ? [] : ['status.events.jsonl with a work package']),
    ...(live.length > 0 ? live : workPackages)
      .filter(({ state }) => !state.isMergeReady)
      .map(({ id, lane }) => `${id} approved or done (it is ${lane})`),
  ];
}

/** An outcome in the JSON form of `spec-kitty agent retrospect synthesize --json`, with its exit code. */
export function retrospectiveJson(
  outcome: RetrospectiveOutcome,
  now: Time,
): { readonly exitCode: number; readonly json: Readonly<Record<string, unknown>> } {
  const reply = (exitCode: number, status: 'ok' | 'error', name: string, fields: object) => ({
    exitCode,
    json: {
      schema_version: '1',
      command: 'agent.retrospect.synthesize',
      status,
      outcome: name,
      ...fields,
    },
  });
  const identify = ({ id, slug }: MissionRef) => ({ mission_id: id, mission_slug: slug });
  const absent = (mission: MissionRef, path: string) => ({
    ...identify(mission),
    error: 'record_not_found',
    path,
  });
  const present = (name: string, mission: MissionRef, path: string) =>
    reply(0, 'ok', name, {
      ...identify(mission),
      retrospective_path: path,
      generated_at: new Date(instantOf(now) ?? NaN).toJSON(),
      dry_run: true,
      result: {
        dry_run: true,
        planned: [],
        applied: [],
        conflicts: [],
        rejected: [],
        events_emitted: [],
      },
    });
  const unresolved = (name: string, fields: object) =>
    reply(1, 'error', name, { error: name, ...fields });

  return match(outcome)
    .with({ kind: 'found' }, ({ mission, path }) =>
      present('retrospective_synthesized', mission, path),
    )
    .with({ kind: 'created' }, ({ mission, path }) =>
      present('retrospective_record_created', mission, path),
    )
    .with({ kind: 'missing' }, ({ mission, path }) =>
      reply(1, 'error', 'retrospective_record_missing', {
        ...absent(mission, path),
        next_action: 'Write a retrospective, or ask for the minimal record to be created.',
      }),
    )
    .with({ kind: 'insufficient' }, ({ mission, path, missing }) =>
      reply(0, 'error', 'insufficient_mission_artifacts', {
        ...absent(mission, path),
        missing,
        next_action: 'Finish the mission, or supply what is missing.',
      }),
    )
    .with({ kind: 'malformed' }, ({ detail }) => ({
      exitCode: 3,
      json: { error: 'record_malformed', detail },
    }))
    .with({ kind: 'mission-not-found' }, ({ handle }) =>
      unresolved('mission_not_found', {
        handle,
        next_action: "Use the mission's id or its folder's name.",
      }),
    )
    .with({ kind: 'mission-ambiguous' }, ({ handle, candidates }) =>
      unresolved('ambiguous_mission_handle', {
        handle,
        candidates: candidates.map(({ id, slug, directory }) => ({
          mission_id: id,
          mid8: id?.slice(0, 8) ?? null,
          slug,
          feature_dir: directory,
        })),
      }),
    )
    .exhaustive();
}
