import { DISPLAY_LANES, flowOf, parseLane } from 'worklanes';
import type { Feedback, Mission, Problem, Result, Subtask, WorkPackageDetail } from 'worklanes';
import { LANE_NAMES } from '../../shared/wording.js';
import { badgeOf } from './columns.js';
import { historyItem } from './history.js';

export type DetailView = ReturnType<typeof detailView>;

const STALENESS = { fresh: 'Recent', stale: 'Gone quiet', unknown: null, not_applicable: null };

const statusOf = ({ status }: Subtask) =>
  parseLane(status).match(
    (lane) => LANE_NAMES[lane],
    () => status ?? 'open',
  );

export function detailView(
  mission: Mission,
  detail: WorkPackageDetail,
  feedback: Result<Feedback | null, Problem>,
  now: Date,
) {
  const { workPackage, body, subtasks, subtaskProgress } = detail;
  const { implementer, reviewer, workspace, staleness } = detail;
  const flow = flowOf(mission, { now }).workPackages.find(({ id }) => id === workPackage.id);
  const standing = feedback.unwrapOr(null)?.review;
  return {
    id: workPackage.id,
    title: workPackage.title,
    badge: badgeOf(workPackage.lane),
    body,
    subtasks: subtasks.map((one) => ({ id: one.id, title: one.title, status: statusOf(one) })),
    subtaskProgress,
    implementer,
    reviewer,
    workspace,
    activity: staleness && STALENESS[staleness],
    leadTimeMs: flow?.leadTimeMs ?? null,
    cycleTimeMs: flow?.cycleTimeMs ?? null,
    rejections: flow?.rejections ?? null,
    stays: DISPLAY_LANES.flatMap((lane) => {
      const ms = flow?.timeInLane[lane];
      return typeof ms === 'number' ? [{ badge: badgeOf(lane), ms }] : [];
    }),
    dependencies: detail.dependencies.map(({ id, title, lane }) => ({
      id,
      title,
      badge: badgeOf(lane),
    })),
    feedbackProblem: feedback.isErr() ? feedback.error.message : null,
    reviews: detail.reviews.map(({ file, cycleNumber, cycle, verdict, body: text }) => ({
      cycleNumber,
      reviewer: cycle?.reviewerAgent ?? null,
      verdict,
      text,
      stands: file === standing?.file,
    })),
    history: detail.history.map(historyItem),
  };
}
