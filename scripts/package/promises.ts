// What the types promise. `npm run check:package` compiles this file against the installed package too,
// as ESM and as CommonJS.
import * as core from 'worklanes';
import type * as node from 'worklanes/node';
import type * as openspec from 'worklanes/openspec';
import * as z from 'zod';

const { Lane } = core;

type Same<A, B> = [A] extends [B] ? ([B] extends [A] ? true : false) : false;
type IsOneShape<T, Whole = T> = T extends unknown ? Same<T, Whole> : never;
type CodesWithSeveralShapes<E extends { code: string }> = {
  [Code in E['code']]: false extends IsOneShape<Extract<E, { code: Code }>> ? Code : never;
}[E['code']];
type Data<Code extends string> = Extract<node.WriteError | core.RejectionError, { code: Code }>;

export const errors: true[] = [
  true satisfies Same<Data<'lock-timeout'>['code'], 'lock-timeout'>,
  true satisfies Same<node.WriteError['field'], string | undefined>,
  true satisfies Same<Data<'claim-conflict'>['holder'], string>,
  true satisfies Same<Data<'dependencies-not-satisfied'>['unmet'], readonly core.WPId[]>,
  true satisfies Same<Data<'subtasks-incomplete'>['openSubtasks'], readonly string[] | null>,
  true satisfies Same<Data<'coordination-worktree-missing'>['remedy'], string | null>,
  true satisfies Same<
    Extract<node.WriteError<'seed' | 'move' | 'annotate'>, { code: 'start-rejected' }>,
    never
  >,
  true satisfies Same<Extract<node.PhaseWriteError<'advance'>, { code: 'answer-empty' }>, never>,
  true satisfies Same<
    CodesWithSeveralShapes<
      | node.WriteError
      | core.RejectionError
      | node.ReadError
      | node.FeedbackError
      | node.PhaseWriteError
      | core.MergeBlocker
    >,
    never
  >,
];

export function brands(
  edge: core.Transition,
  cycle: core.ReviewCycle,
  profile: core.AgentProfile,
  agent: core.AgentAssignment,
) {
  // @ts-expect-error -- a spread loses the brand
  const state: core.WPState = { ...core.wpStateFor(Lane.Canceled), isMergeReady: true };
  // @ts-expect-error -- a spread loses the brand
  const shortcut: core.Transition = { ...edge, to: Lane.Done };
  // @ts-expect-error -- a spread loses the brand
  const empty: core.ReviewCycle = { ...cycle, body: '' };
  // @ts-expect-error -- a spread loses the brand
  const urgent: core.AgentProfile = { ...profile, routingPriority: 1000 };
  // @ts-expect-error -- a spread loses the brand
  const nobody: core.AgentAssignment = { ...agent, tool: '' };
  // @ts-expect-error -- an instant comes from a parser
  const instant: core.Instant = '2026-02-01';
  return [state, shortcut, empty, urgent, nobody, instant];
}

const base = { wpId: 'WP01', actor: 'ann', to: Lane.Approved } as const;

export const requests = (force: boolean): core.MoveRequest[] => [
  { ...base, force, reason: 'Why.' },
  // @ts-expect-error -- that is no verdict
  { ...base, reviewResult: { reviewer: 'rev', verdict: 'aproved', reference: 'pr' } },
  // @ts-expect-error -- force needs a reason
  { ...base, force: true },
  // @ts-expect-error -- no move leads to a hidden lane
  { ...base, to: Lane.Genesis },
  // @ts-expect-error -- the library computes this
  { ...base, subtasksComplete: true },
];

export function unions(
  wp: core.WorkPackage,
  change: openspec.Change,
  found: node.ResolvedReference,
  listed: core.ListedCycle,
  merge: core.MergeReadiness,
): string[] {
  return [
    wp.fileState === 'read' ? wp.file + wp.metadata.title : '',
    change.archived ? '' : change.column,
    found.kind !== 'sentinel' && found.path === null ? found.reason.message : '',
    listed.isValid ? listed.cycle.body : '',
    merge.isReady ? '' : merge.blockers[0].code,
  ];
}

const card = z.object({ lane: core.laneSchema, profile: z.optional(core.agentProfileSchema) });

export const schemas = true satisfies Same<
  z.infer<typeof card>['lane'] | z.infer<typeof card>['profile'],
  core.Lane | core.AgentProfile | undefined
>;
export const described = [z.toJSONSchema(card), z.encode(core.laneSchema, Lane.Done)];
