import type { ProjectView } from '../views/project.js';
import { html, svg, type Child } from './dom.js';
import { day } from './format.js';
import { empty, muted } from './parts.js';
import { linkTo } from './route.js';

type Item = ProjectView['missions'][number];
type Readable = Extract<Item, { cause: null }>;

/** A bar with a segment for each column, the furthest first. */
function meter({ shares, progress }: Readable) {
  let end = progress.total;
  const segments = shares.map(({ column, total }) =>
    svg('rect', { 'data-column': column, x: (end -= total), width: total, height: 1 }),
  );
  const box = { viewBox: `0 0 ${progress.total} 1`, preserveAspectRatio: 'none' };
  return svg('svg', { class: 'meter', 'aria-hidden': true, ...box }, ...segments);
}

function summary(mission: Readable): Child[] {
  const { lifecycle, at, progress } = mission;
  const remark = at === null ? lifecycle : `${lifecycle} · ${day(at)}`;
  const count = `${progress.mergeReady}/${progress.total}`;
  return [html('div', { class: 'spread' }, muted(remark), muted(count)), meter(mission)];
}

function item(mission: Item, selected: string | null) {
  const { key, name } = mission;
  return html(
    'a',
    {
      id: `mission-${key}`,
      class: 'mission',
      href: linkTo({ mission: key }),
      title: mission.cause ?? key,
      'aria-current': key === selected,
    },
    html('strong', {}, name),
    ...(mission.cause === null ? summary(mission) : [muted('Cannot be read')]),
  );
}

export function projectHeading({ name, version, branch }: ProjectView): Child[] {
  return [
    html('strong', {}, name),
    muted([branch, version !== null && `Spec Kitty ${version}`].filter(Boolean).join(' · ')),
  ];
}

/** A mission is listed if each word of the filter is in its name, folder, group or lifecycle. */
export function missionList(
  { missions }: ProjectView,
  selected: string | null,
  filter: string,
): Child[] {
  const words = filter.toLowerCase().split(/\s+/);
  const found = missions.filter((one) => {
    const text = [one.name, one.key, one.group, one.cause === null ? one.lifecycle : ''].join(' ');
    return words.every((word) => text.toLowerCase().includes(word));
  });
  if (found.length === 0) return [missions.length > 0 && empty('No mission matches.')];
  return [...new Set(found.map(({ group }) => group))].flatMap((group) => {
    const members = found.filter((one) => one.group === group);
    const heading = html('h2', {}, `${group} · ${members.length}`);
    return [heading, ...members.map((one) => item(one, selected))];
  });
}
