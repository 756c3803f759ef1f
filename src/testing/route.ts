import { match } from 'ts-pattern';
import { Lane } from '../lane/lane.js';
import type { WriteRequest } from '../write/requests.js';
import type { Described } from './description.js';

/** The unforced writes that take a work package from `planned` to where it is described. */
export function routeOf({
  id: wpId,
  lane,
  holder,
  subtaskIds,
  statuses,
}: Described): WriteRequest[] {
  const isInReview = lane === Lane.InReview;
  const own = { wpId, actor: (isInReview ? undefined : holder) ?? 'implementer' };
  const reviewer = (isInReview ? holder : undefined) ?? 'reviewer';
  const tick: WriteRequest[] =
    Object.keys(statuses).length > 0
      ? [{ kind: 'annotate', ...own, delta: { subtasks: statuses } }]
      : [];
  const start: WriteRequest[] = [{ kind: 'start-implementation', ...own }, ...tick];
  const subtasks = subtaskIds.filter((id) => !Object.hasOwn(statuses, id));
  const submit: WriteRequest[] = [...start, { kind: 'submit', ...own, subtasks }];
  const approve: WriteRequest[] = [...submit, { kind: 'approve', wpId, reviewer }];
  return match(lane)
    .returnType<WriteRequest[]>()
    .with(Lane.Planned, () => tick)
    .with(Lane.Claimed, (to) => [{ kind: 'move', ...own, to }, ...tick])
    .with(Lane.InProgress, () => start)
    .with(Lane.ForReview, () => submit)
    .with(Lane.InReview, () => [...submit, { kind: 'start-review', wpId, actor: reviewer }])
    .with(Lane.Approved, () => approve)
    .with(Lane.Done, () => [...approve, { kind: 'mark-merged', wpIds: [wpId] }])
    .with(Lane.Blocked, Lane.Canceled, (to) => [
      ...(holder === undefined ? tick : start),
      { kind: 'move', ...own, to, reason: 'As the test describes.' },
    ])
    .exhaustive();
}
