// Serves a live dashboard of a project on 127.0.0.1. PORT=0 picks a free port.
// Usage: npm run dashboard -- [path]
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { watchProject } from 'worklanes/node';
import { orExit, pathArgument, SAMPLE } from '../support.js';
import { Feed } from './server/feed.js';
import { handlerFor } from './server/handler.js';

const root = pathArgument(SAMPLE);
const updates = watchProject(root);
const first = await updates.next();
if (first.done) process.exit(1);
const feed = new Feed(root, orExit(first.value).project);

const server = createServer(handlerFor(feed));
try {
  await once(server.listen(Number(process.env.PORT || 4780), '127.0.0.1'), 'listening');
} catch (error) {
  console.error(`${String(error)}\nSet PORT to a free port, or to 0 for any.`);
  process.exit(1);
}
console.log(`Dashboard: http://127.0.0.1:${(server.address() as AddressInfo).port}/`);

for await (const update of updates) feed.publish(update);
