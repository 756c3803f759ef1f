import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext } from 'playwright-core';
import { Lane } from 'worklanes';
import { moveWorkPackage, readFeedback, readMission, rejectReview } from 'worklanes/node';
import { must } from '../support/results.js';
import { openTab } from './tab.js';

/** `root` holds the sample project. */
export async function checkDamage(browser: BrowserContext, url: string, root: string) {
  const shed = join(root, 'kitty-specs/001-garden-shed');
  const wpId = 'WP02';
  const { sees, texts, close } = await openTab(browser, `${url}#mission=001-garden-shed&wp=WP02`);

  await sees('#detail h1', 'Raise the walls');
  appendFileSync(join(shed, 'tasks/WP02-raise-the-walls.md'), '\nLeave a gap for the door.\n');
  await sees('#detail', /Leave a gap for the door/);

  must(await rejectReview(shed, { wpId, reviewer: 'rita', feedback: 'Use longer nails.' }));
  const again = { wpId, to: Lane.InReview, actor: 'rita', force: true, reason: 'Again.' } as const;
  must(await moveWorkPackage(shed, again));
  must(await rejectReview(shed, { wpId, reviewer: 'rita', feedback: 'Use screws.' }));
  await sees('.feedback', 'Use screws.');

  rmSync(join(shed, 'tasks/WP02-raise-the-walls/review-cycle-2.md'));
  const feedback = await readFeedback(shed, wpId);
  assert.ok(feedback.isErr());
  await sees('.feedback', feedback.error.message);
  assert.deepEqual(await texts('.feedback pre'), []);
  await sees('.reviews', /^Past reviews.*Use longer nails/);

  const log = join(shed, 'status.events.jsonl');
  const whole = readFileSync(log, 'utf8');
  writeFileSync(log, `no row\n${whole}`);
  const damaged = await readMission(shed);
  assert.ok(damaged.isErr());
  await sees('#mission .warning', damaged.error.message);
  assert.deepEqual(await texts('#mission h1, .mission[aria-current=true] strong'), [
    'Garden shed',
    'Garden shed',
  ]);
  writeFileSync(log, whole);
  await sees('#detail h1', 'Raise the walls');
  await close();
}
