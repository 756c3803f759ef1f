import { boardOf, columnsOf, flowOf, overviewOf, unmetDependencies } from 'worklanes';
import type { Mission, WorkPackage } from 'worklanes';
import { chartView } from './chart.js';
import { badgeOf, COLUMNS } from './columns.js';
import { graphView } from './graph.js';

export type MissionView = ReturnType<typeof missionView>;

export function missionView(mission: Mission, now: Date) {
  const { name, folder, lifecycle, phases, progress, next } = overviewOf(mission);
  const { ready } = boardOf(mission);
  const { medianLeadTimeMs, medianCycleTimeMs, firstPassRate, rejections } = flowOf(mission, {
    now,
  });
  const cardOf = (wp: WorkPackage) => ({
    id: wp.id,
    title: wp.title,
    badge: badgeOf(wp.lane),
    actor: wp.status?.actor ?? null,
    isReady: ready.includes(wp),
    waitsFor: wp.state.isTerminal ? [] : unmetDependencies(mission, wp),
  });
  return {
    name,
    folder,
    lifecycle,
    phases,
    progress,
    next: next.message,
    flow: { medianLeadTimeMs, medianCycleTimeMs, firstPassRate, rejections },
    columns: columnsOf(mission.workPackages, COLUMNS).map((column) => ({
      name: column.name,
      cards: column.workPackages.map(cardOf),
    })),
    graph: graphView(mission),
    chart: chartView(mission),
    problems: mission.diagnostics.map(({ message }) => message),
  };
}
