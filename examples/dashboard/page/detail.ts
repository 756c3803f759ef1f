import type { DetailView } from '../views/detail.js';
import { html, type Child } from './dom.js';
import { duration, moment, UNKNOWN, words } from './format.js';
import { badge, facts, muted, section } from './parts.js';
import { linkTo, type Route } from './route.js';

const row = (...content: Child[]) => html('li', { class: 'spread' }, ...content);

const list = (name: string, title: string, items: readonly Child[]) =>
  items.length > 0 && section(name, title, html('ul', {}, ...items));

const subtask = ({ id, title, status }: DetailView['subtasks'][number]) =>
  row(
    html('span', {}, html('b', {}, id), title),
    html('span', { class: 'badge' }, words(status ?? 'open')),
  );

function review({ cycleNumber, reviewer, verdict, feedback }: DetailView['reviews'][number]) {
  return html(
    'li',
    {},
    html(
      'div',
      { class: 'spread' },
      html('span', {}, html('b', {}, `Cycle ${cycleNumber ?? UNKNOWN}`), reviewer),
      verdict && html('span', { class: 'badge', 'data-verdict': verdict }, words(verdict)),
    ),
    feedback !== null && html('pre', { class: 'scrolls' }, feedback),
  );
}

function event(entry: DetailView['history'][number]) {
  const { at, actor, isForced, setAside, text } = entry;
  const remarks = [actor, isForced && 'forced', setAside && `set aside: ${words(setAside)}`];
  return html(
    'li',
    { 'data-column': entry.badge?.column ?? '' },
    html(
      'div',
      { class: 'spread' },
      html('span', {}, entry.badge && badge(entry.badge), remarks.filter(Boolean).join(' · ')),
      html('time', { class: 'muted', datetime: at }, moment(at)),
    ),
    text !== null && html('p', {}, text),
  );
}

export const closeLink = ({ mission }: Route) =>
  html('a', { class: 'close', href: linkTo({ mission }), 'aria-label': 'Close' }, '×');

export function detail(wp: DetailView, route: Route): Child[] {
  const { workspace, subtaskProgress: progress } = wp;
  return [
    html('header', {}, html('b', {}, wp.id), badge(wp.badge), html('h1', {}, wp.title)),
    facts('facts', {
      Implementer: wp.implementer ?? UNKNOWN,
      Reviewer: wp.reviewer ?? UNKNOWN,
      Staleness: wp.staleness ? words(wp.staleness) : UNKNOWN,
      'Lead time': duration(wp.leadTimeMs),
      'Cycle time': duration(wp.cycleTimeMs),
      Rejections: String(wp.rejections ?? UNKNOWN),
      Workspace: workspace
        ? `${workspace.branch} (${workspace.exists ? workspace.path : 'no worktree'})`
        : UNKNOWN,
    }),
    list(
      'stays',
      'Time in each lane',
      wp.stays.map((stay) => row(badge(stay.badge), muted(duration(stay.ms)))),
    ),
    list(
      'subtasks',
      progress ? `Subtasks · ${progress.finished} of ${progress.total}` : 'Subtasks',
      wp.subtasks.map(subtask),
    ),
    list(
      'dependencies',
      'Depends on',
      wp.dependencies.map((other) =>
        row(
          html(
            'a',
            { href: linkTo({ ...route, wp: other.id }) },
            html('b', {}, other.id),
            other.title,
          ),
          badge(other.badge),
        ),
      ),
    ),
    list('reviews', 'Reviews', wp.reviews.map(review).reverse()),
    list('history', 'History', wp.history.map(event).reverse()),
    wp.body !== null && section('prompt', 'Prompt', html('pre', {}, wp.body.trim())),
  ];
}
