import type { Phases } from 'worklanes';
import type { MissionView } from '../views/mission.js';
import { board } from './board.js';
import { chart } from './chart.js';
import { html, type Child } from './dom.js';
import { duration, percent, UNKNOWN } from './format.js';
import { graph } from './graph.js';
import { facts, muted, section, warning } from './parts.js';
import type { Route } from './route.js';

const PHASE_WORDS = { pending: 'Not begun', in_progress: 'Under way', complete: 'Complete' };

function phaseList(phases: Phases) {
  const steps = (Object.keys(phases) as (keyof Phases)[]).map((name) => {
    const { status } = phases[name];
    return html('li', { 'data-phase': status, title: PHASE_WORDS[status] }, name);
  });
  return html('ol', { class: 'phases' }, ...steps);
}

export function missionPage(mission: MissionView, route: Route): Child[] {
  const { name, folder, lifecycle, phases, progress, next, flow } = mission;
  const problems = [...mission.problems, ...mission.graph.problems];
  return [
    html(
      'header',
      { class: 'spread' },
      html('div', {}, html('h1', {}, name), muted(`${folder} · ${lifecycle}`)),
      phaseList(phases),
    ),
    facts('figures', {
      Progress: percent(progress.weightedPercent / 100),
      'Approved or done': `${progress.mergeReady} of ${progress.total}`,
      'Median lead': duration(flow.medianLeadTimeMs),
      'Median cycle': duration(flow.medianCycleTimeMs),
      'First pass': percent(flow.firstPassRate),
      Rejections: String(flow.rejections ?? UNKNOWN),
      'Next step': next,
    }),
    board(mission.columns, route),
    html(
      'div',
      { class: 'panels' },
      section('graph panel', 'Dependencies', graph(mission.graph, route)),
      section('chart panel', 'Cumulative flow', ...chart(mission.chart)),
    ),
    problems.length > 0 &&
      section('problems', 'Warnings', ...problems.map((message) => warning(message))),
  ];
}
