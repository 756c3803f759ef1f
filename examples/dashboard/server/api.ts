import { readWorkPackage } from 'worklanes/node';
import { detailView } from '../views/detail.js';
import { missionView } from '../views/mission.js';
import { keyOf } from '../views/project.js';
import type { Reply } from './assets.js';
import type { Feed } from './feed.js';

const json = (value: unknown): Reply => ({
  status: 200,
  type: 'application/json',
  body: JSON.stringify(value),
});

export const refusal = (status: number, body: string): Reply => ({
  status,
  type: 'text/plain',
  body,
});

/** A mission, or one of its work packages. The query is only compared with what the project has. */
export async function answer({ root, project }: Feed, query: URLSearchParams): Promise<Reply> {
  const mission = project.missions.find((one) => keyOf(root, one) === query.get('mission'));
  if (!mission) return refusal(404, 'The project has no such mission, or cannot read it.');
  const wpId = query.get('wp');
  if (wpId === null) return json(missionView(mission, new Date()));
  const detail = await readWorkPackage(mission.directory, wpId);
  return detail.match(
    (found) => json(detailView(mission, found, new Date())),
    ({ code, message }) => refusal(code === 'wp-not-found' ? 404 : 500, message),
  );
}
