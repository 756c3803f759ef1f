// Serves a live dashboard of a Spec Kitty project on 127.0.0.1. PORT=0 picks a free port.
// Usage: npm run dashboard -- [path of a project or of a mission]
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename } from 'node:path';
import { watchProject } from 'worklanes/node';
import { exitWith, orExit, pathArgument, SAMPLE } from '../support.js';
import { targetOf } from '../shared/target.js';
import { Feed, type Update } from './server/feed.js';
import { handlerFor } from './server/handler.js';
import { watchLoneMission } from './server/lone-mission.js';
import { keyOf } from './views/project.js';

const path = pathArgument(SAMPLE);
const target = await targetOf(path);
if (target.kind === 'project' && !target.hasMissions)
  exitWith(
    `${target.root} has only OpenSpec changes, and the dashboard shows Spec Kitty missions.\nTo see the changes, run: npm run board -- ${JSON.stringify(target.root)}`,
  );

const updates = target.root === null ? watchLoneMission(path) : watchProject(target.root);
const first = await updates.next();
if (first.done) process.exit(1);
const home = target.kind === 'mission' ? target.mission.map(keyOf).unwrapOr(basename(path)) : null;
const feed = new Feed(target.root ?? path, home, orExit<Update>(first.value).project);

const server = createServer(handlerFor(feed));
try {
  await once(server.listen(Number(process.env.PORT || 4780), '127.0.0.1'), 'listening');
} catch (error) {
  exitWith(`${String(error)}\nSet PORT to a free port, or to 0 for any.`);
}
console.log(`Dashboard: http://127.0.0.1:${(server.address() as AddressInfo).port}/`);

for await (const update of updates) feed.publish(update);
