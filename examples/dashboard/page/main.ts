import type { DetailView } from '../views/detail.js';
import type { MissionView } from '../views/mission.js';
import type { ProjectView } from '../views/project.js';
import { closeLink, detail } from './detail.js';
import { html, show, type Child } from './dom.js';
import { missionList, projectHeading } from './list.js';
import { missionPage } from './mission.js';
import { empty, warning } from './parts.js';
import { currentRoute, linkTo, queryOf, type Route } from './route.js';

/** Time alone changes what is stale, and how long a stay has lasted. */
const REFRESH_MS = 60_000;

let project: ProjectView | undefined;
let latestDrawing = 0;

/** Gives the server's view as content, or else the reason why there is none. */
async function load(route: Route, render: (view: unknown) => Child[]): Promise<Child[]> {
  const response = await fetch(`/api?${queryOf(route)}`).catch(() => null);
  if (!response) return [warning('The server does not answer.')];
  return response.ok ? render(await response.json()) : [warning(await response.text())];
}

async function draw(): Promise<void> {
  if (!project) return;
  const [first] = project.missions;
  if (!currentRoute() && first) history.replaceState(null, '', linkTo({ mission: first.key }));
  const route = currentRoute();
  const drawing = ++latestDrawing;
  document.title = `${project.name} · worklanes`;
  show('project', projectHeading(project));
  show('missions', missionList(project, route));
  if (!route) {
    show('mission', [empty('This project has no missions to show.')]);
    return;
  }

  const [page, panel] = await Promise.all([
    load({ mission: route.mission }, (view) => missionPage(view as MissionView, route)),
    route.wp === undefined ? null : load(route, (view) => detail(view as DetailView, route)),
  ]);
  if (drawing !== latestDrawing) return;
  show('mission', page, route.mission);
  show('detail', panel ? [closeLink(route), ...panel] : [], queryOf(route));
}

const showStatus = (status: 'live' | 'reconnecting') =>
  show('status', [html('span', { class: status }, status)]);

const events = new EventSource('/events');
events.addEventListener('message', ({ data }: MessageEvent<string>) => {
  project = JSON.parse(data) as ProjectView;
  showStatus('live');
  void draw();
});
events.addEventListener('error', () => showStatus('reconnecting'));

addEventListener('hashchange', () => void draw());
addEventListener('keydown', ({ key }) => {
  const route = currentRoute();
  if (key === 'Escape' && route) location.hash = linkTo({ mission: route.mission });
});
setInterval(() => {
  if (events.readyState === EventSource.OPEN) void draw();
}, REFRESH_MS);
