import type { Screen } from '../server/screen.js';
import { byId, html } from './dom.js';
import { draw, drawList } from './draw.js';
import { currentRoute, linkTo, queryOf } from './route.js';
import { show } from './show.js';

/** The page polls, because a browser has six connections to a server and a stream would hold one for each tab. */
const POLL_MS = 500;
const PATIENCE_MS = 10_000;

const STATUS = {
  live: 'Live',
  offline: 'The server does not answer. This page may be out of date.',
};

let shown: Screen | undefined;
let latestRequest = 0;
let nextPoll: number | undefined;

function turnTo(screen: Screen): void {
  if (!currentRoute() && screen.key !== null)
    history.replaceState(null, '', linkTo({ mission: screen.key }));
  draw(screen, shown);
  shown = screen;
}

/** Null when nothing has changed. */
async function fetchScreen(): Promise<Screen | null> {
  const route = currentRoute();
  const query = `${route ? queryOf(route) : ''}&seen=${encodeURIComponent(shown?.version ?? '')}`;
  const response = await fetch(`/screen?${query}`, { signal: AbortSignal.timeout(PATIENCE_MS) });
  return (await response.json()) as Screen | null;
}

async function poll(): Promise<void> {
  clearTimeout(nextPoll);
  const request = ++latestRequest;
  const answer = await fetchScreen().catch(() => 'offline' as const);
  if (request !== latestRequest) return;
  nextPoll = window.setTimeout(() => void poll(), POLL_MS);
  const status = answer === 'offline' ? answer : 'live';
  show('status', [html('span', { class: status }, STATUS[status])]);
  if (answer && answer !== 'offline') turnTo(answer);
}

addEventListener('hashchange', () => {
  // Closing the panel needs no server.
  if (shown?.panel && currentRoute()?.wp === undefined)
    turnTo({ ...shown, panel: null, version: '' });
  void poll();
});
addEventListener('keydown', ({ key }) => {
  const route = currentRoute();
  if (key === 'Escape' && route) location.hash = linkTo({ mission: route.mission });
});
byId('filter').addEventListener('input', () => {
  if (shown) drawList(shown);
});
byId('skip').addEventListener('click', (event) => {
  // The fragment holds the route, so the link must leave it alone.
  event.preventDefault();
  byId('mission').focus();
});
void poll();
