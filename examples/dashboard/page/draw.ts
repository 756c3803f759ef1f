import type { Screen } from '../server/screen.js';
import { cardId } from './board.js';
import { panel } from './detail.js';
import { byId } from './dom.js';
import { missionList, projectHeading } from './list.js';
import { missionPage } from './mission.js';
import { trouble, warning } from './parts.js';
import { queryOf } from './route.js';
import { show } from './show.js';

const selectedMission = () => byId('missions').querySelector<HTMLElement>('[aria-current=true]');

function isInView(item: HTMLElement | null): boolean {
  const { scrollTop: top, clientHeight: height } = byId('missions');
  return (
    item !== null && item.offsetTop >= top && item.offsetTop + item.offsetHeight <= top + height
  );
}

/** Chromium would go on tabbing from an element that `scrollIntoView` reveals, past the skip link. */
function revealSelectedMission(): void {
  const [list, item] = [byId('missions'), selectedMission()];
  if (item && !isInView(item))
    list.scrollTop = item.offsetTop - (list.clientHeight - item.offsetHeight) / 2;
}

/** A new filter starts at its first match. Otherwise the selected mission stays in view, if it was. */
export function drawList({ project, key }: Screen): void {
  const filter = (byId('filter') as HTMLInputElement).value;
  const isSameList = byId('missions').dataset.subject === filter;
  const reveals = isSameList ? isInView(selectedMission()) : filter === '';
  show('missions', missionList(project, key, filter), filter);
  if (reveals) revealSelectedMission();
}

/** Into a panel that opens, to a mission that was chosen, and back to the card of a panel that closes. */
function moveFocus(screen: Screen, before: Screen | undefined): void {
  const isNewMission = screen.key !== before?.key;
  if (screen.panel) {
    if (isNewMission || screen.panel.wpId !== before.panel?.wpId) byId('detail-content').focus();
  } else if (before?.key && isNewMission) byId('mission').focus();
  else if (before?.panel)
    (document.getElementById(cardId(before.panel.wpId)) ?? byId('mission')).focus();
}

export function draw(screen: Screen, before: Screen | undefined): void {
  const { project, key, mission, failure } = screen;
  const route = { mission: key ?? '', wp: screen.panel?.wpId };
  const page = 'cause' in mission ? trouble(mission) : missionPage(mission, route);
  document.title = `${mission.name} · ${project.name}`;
  show('project', projectHeading(project));
  drawList(screen);
  show('mission', [failure !== null && warning(failure), ...page], route.mission);
  show('detail', screen.panel ? panel(screen.panel, route) : [], queryOf(route));
  if (key !== before?.key) revealSelectedMission();
  moveFocus(screen, before);
}
