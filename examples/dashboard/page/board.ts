import type { MissionView } from '../views/mission.js';
import { html } from './dom.js';
import { badge, muted } from './parts.js';
import { linkTo, type Route } from './route.js';

export const cardId = (wpId: string) => `card-${wpId}`;

type Column = MissionView['columns'][number];

function card(wp: Column['cards'][number], route: Route) {
  return html(
    'a',
    {
      id: cardId(wp.id),
      class: 'card',
      href: linkTo({ ...route, wp: wp.id }),
      title: wp.title,
      'aria-current': wp.id === route.wp,
    },
    html('div', { class: 'spread' }, html('b', {}, wp.id), badge(wp.badge)),
    html('p', {}, wp.title),
    html('span', { class: wp.isReady ? 'ready' : 'muted' }, wp.remark),
  );
}

function column({ name, cards }: Column, route: Route) {
  return html(
    'section',
    { class: 'column', 'data-column': name },
    html('h2', {}, name, muted(String(cards.length))),
    html('div', { class: 'cards scrolls' }, ...cards.map((wp) => card(wp, route))),
  );
}

export const board = (columns: readonly Column[], route: Route) =>
  html('div', { class: 'board scrolls' }, ...columns.map((one) => column(one, route)));
