import { basename } from 'node:path';
import type { Mission } from 'worklanes';
import { readFeedback, readWorkPackage } from 'worklanes/node';
import { detailView } from '../views/detail.js';
import { missionView } from '../views/mission.js';
import { keyOf, projectView, unreadableView } from '../views/project.js';
import type { Feed } from './feed.js';

/** All that one page shows. */
export type Screen = NonNullable<Awaited<ReturnType<typeof screenFor>>>;

/** Stands in for a mission or work package that cannot be shown. */
export interface Trouble {
  readonly name: string;
  readonly cause: string;
}

/** Time alone changes what is stale, and how long a stay has lasted. */
const CLOCK_STEP_MS = 60_000;

function troubleWith(feed: Feed, key: string | null): Trouble {
  if (key === null) return { name: 'No missions yet', cause: 'The first will show up here.' };
  const unreadable = feed.project.diagnostics.find(({ folder }) => folder === basename(key));
  return unreadable
    ? unreadableView(unreadable, feed.formerNames)
    : { name: key, cause: 'The project has no such mission.' };
}

async function readDetail(mission: Mission, wpId: string, now: Date) {
  const [detail, feedback] = await Promise.all([
    readWorkPackage(mission.directory, wpId),
    readFeedback(mission.directory, wpId),
  ]);
  return detail.match(
    (found) => detailView(mission, found, feedback, now),
    ({ message }): Trouble => ({ name: wpId, cause: message }),
  );
}

/**
 * Null when the page has `seen` this version already. The query is only compared with what the
 * project has, and never becomes a path.
 */
export async function screenFor(feed: Feed, query: URLSearchParams, now: Date) {
  const [asked, wpId] = [query.get('mission'), query.get('wp')];
  const version = [feed.revision, Math.floor(now.getTime() / CLOCK_STEP_MS), asked, wpId].join();
  if (query.get('seen') === version) return null;

  const project = projectView(feed.root, feed.project, feed.formerNames);
  const first = project.missions.find(({ cause }) => cause === null) ?? project.missions[0];
  const key = asked ?? feed.home ?? first?.key ?? null;
  const mission = feed.project.missions.find((one) => keyOf(one) === key);
  return {
    version,
    failure: feed.failure,
    project,
    key,
    mission: mission ? missionView(mission, now) : troubleWith(feed, key),
    panel:
      wpId === null
        ? null
        : { wpId, detail: mission ? await readDetail(mission, wpId, now) : troubleWith(feed, key) },
  };
}
