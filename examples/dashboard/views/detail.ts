import { DISPLAY_LANES, flowOf } from 'worklanes';
import type { HistoryEntry, Mission, WorkPackageDetail } from 'worklanes';
import { badgeOf } from './columns.js';

export type DetailView = ReturnType<typeof detailView>;

function historyItem({ row, setAside }: HistoryEntry) {
  const common = { at: row.instant, actor: row.actor, setAside };
  return row.kind === 'transition'
    ? { ...common, badge: badgeOf(row.to), isForced: row.force, text: row.reason }
    : {
        ...common,
        badge: null,
        isForced: false,
        text: row.delta.note ?? `Set ${Object.keys(row.delta).join(', ')}`,
      };
}

export function detailView(mission: Mission, detail: WorkPackageDetail, now: Date) {
  const { workPackage, body, subtasks, subtaskProgress } = detail;
  const { implementer, reviewer, workspace, staleness } = detail;
  const flow = flowOf(mission, { now }).workPackages.find(({ id }) => id === workPackage.id);
  return {
    id: workPackage.id,
    title: workPackage.title,
    badge: badgeOf(workPackage.lane),
    body,
    subtasks,
    subtaskProgress,
    implementer,
    reviewer,
    workspace,
    staleness,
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
    reviews: detail.reviews.map(({ cycleNumber, cycle, verdict, body: feedback }) => ({
      cycleNumber,
      reviewer: cycle?.reviewerAgent ?? null,
      verdict,
      feedback,
    })),
    history: detail.history.map(historyItem),
  };
}
