import { boardOf, columnsOf, flowOf, overviewOf } from 'worklanes';
import type { Mission, WorkPackage } from 'worklanes';
import { COLUMNS } from '../../shared/columns.js';
import { describeDiagnostic, describeNextStep, remarkOn } from '../../shared/wording.js';
import { chartView } from './chart.js';
import { badgeOf } from './columns.js';
import { graphView } from './graph.js';

export type MissionView = ReturnType<typeof missionView>;

export function missionView(mission: Mission, now: Date) {
  const { name, folder, lifecycle, phases, progress } = overviewOf(mission);
  const { ready } = boardOf(mission);
  const { medianLeadTimeMs, medianCycleTimeMs, firstPassRate, rejections } = flowOf(mission, {
    now,
  });
  const cardOf = (wp: WorkPackage) => ({
    id: wp.id,
    title: wp.title,
    badge: badgeOf(wp.lane),
    isReady: ready.includes(wp),
    remark: remarkOn(mission, wp, ready),
  });
  return {
    name,
    folder,
    lifecycle,
    phases,
    progress,
    next: describeNextStep(mission),
    flow: { medianLeadTimeMs, medianCycleTimeMs, firstPassRate, rejections },
    columns: columnsOf(mission.workPackages, COLUMNS).map((column) => ({
      name: column.name,
      cards: column.workPackages.map(cardOf),
    })),
    graph: graphView(mission),
    chart: chartView(mission),
    problems: mission.diagnostics.map(describeDiagnostic),
  };
}
