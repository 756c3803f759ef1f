import type { ProjectView } from '../views/project.js';
import { html, type Child } from './dom.js';
import { day } from './format.js';
import { meter, muted, warning } from './parts.js';
import { linkTo, type Route } from './route.js';

function item(mission: ProjectView['missions'][number], route: Route | null) {
  const { key, name, lifecycle, archived, at, mergeReady, total, shares } = mission;
  const remarks = [lifecycle, archived && 'archived', at !== null && day(at)].filter(Boolean);
  return html(
    'a',
    { class: 'mission', href: linkTo({ mission: key }), 'aria-current': key === route?.mission },
    html('strong', { title: name }, name),
    html('div', { class: 'spread' }, muted(remarks.join(' · ')), muted(`${mergeReady}/${total}`)),
    meter(shares.toReversed()),
  );
}

export function projectHeading({ name, version, branch }: ProjectView): Child[] {
  return [
    html('strong', {}, name),
    muted([branch, version !== null && `Spec Kitty ${version}`].filter(Boolean).join(' · ')),
  ];
}

export function missionList(project: ProjectView, route: Route | null): Child[] {
  return [
    project.failure !== null && warning(project.failure),
    html('h2', {}, `Missions · ${project.missions.length}`),
    ...project.unreadable.map(({ folder, message }) =>
      warning(html('strong', {}, folder), message),
    ),
    ...project.missions.map((mission) => item(mission, route)),
  ];
}
