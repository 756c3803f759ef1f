import type { Screen } from '../server/screen.js';
import type { DetailView } from '../views/detail.js';
import { html, type Child } from './dom.js';
import { duration, moment, UNKNOWN } from './format.js';
import { badge, facts, muted, section, trouble, warning } from './parts.js';
import { linkTo, type Route } from './route.js';

const VERDICTS = { approved: 'approved', changes_requested: 'changes requested' };

const row = (...content: Child[]) => html('li', { class: 'spread' }, ...content);

const list = (name: string, title: string, items: readonly Child[]) =>
  items.length > 0 && section(name, title, html('ul', {}, ...items));

const subtask = ({ id, title, status }: DetailView['subtasks'][number]) =>
  row(html('span', {}, html('b', {}, id), title), html('span', { class: 'badge' }, status));

function review({ cycleNumber, reviewer, verdict, text }: DetailView['reviews'][number]) {
  return html(
    'li',
    {},
    html(
      'div',
      { class: 'spread' },
      html('span', {}, html('b', {}, `Round ${cycleNumber ?? UNKNOWN}`), reviewer),
      verdict && html('span', { class: 'badge', 'data-verdict': verdict }, VERDICTS[verdict]),
    ),
    text !== null && html('pre', { class: 'scrolls' }, text),
  );
}

function event(entry: DetailView['history'][number]) {
  const { at, remark, text } = entry;
  return html(
    'li',
    { 'data-column': entry.badge?.column ?? '' },
    html(
      'div',
      { class: 'spread' },
      html('span', {}, entry.badge && badge(entry.badge), remark),
      html('time', { class: 'muted', datetime: at }, moment(at)),
    ),
    text !== null && html('p', {}, text),
  );
}

function content(wp: DetailView, route: Route): Child[] {
  const { workspace, subtaskProgress: progress } = wp;
  return [
    html('h1', {}, wp.title),
    facts('facts', {
      Implementer: wp.implementer ?? UNKNOWN,
      Reviewer: wp.reviewer ?? UNKNOWN,
      Activity: wp.activity ?? UNKNOWN,
      'Lead time': duration(wp.leadTimeMs),
      'Cycle time': duration(wp.cycleTimeMs),
      Rejections: String(wp.rejections ?? UNKNOWN),
      Workspace: workspace
        ? `${workspace.branch} (${workspace.exists ? workspace.path : 'no worktree'})`
        : UNKNOWN,
    }),
    list('feedback', 'Feedback to address', [
      ...wp.reviews.filter(({ stands }) => stands).map(review),
      ...(wp.feedbackProblem === null ? [] : [row(warning(wp.feedbackProblem))]),
    ]),
    list(
      'stays',
      'Time in each stage',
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
    list(
      'reviews',
      'Past reviews',
      wp.reviews
        .filter(({ stands }) => !stands)
        .map(review)
        .reverse(),
    ),
    list('history', 'History', wp.history.map(event).reverse()),
    wp.body !== null && section('prompt', 'Prompt', html('pre', {}, wp.body.trim())),
  ];
}

/** The header stays above the part that scrolls, so its button covers nothing. */
export function panel({ wpId, detail }: NonNullable<Screen['panel']>, route: Route): Child[] {
  const close = { class: 'close', href: linkTo({ mission: route.mission }), 'aria-label': 'Close' };
  return [
    html(
      'header',
      {},
      html('b', {}, wpId),
      'badge' in detail && badge(detail.badge),
      html('a', close, '×'),
    ),
    html(
      'section',
      { id: 'detail-content', class: 'scrolls', tabindex: 0, 'aria-label': wpId },
      ...('cause' in detail ? trouble(detail) : content(detail, route)),
    ),
  ];
}
