import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { Lane } from 'worklanes';
import { annotateWorkPackage, moveWorkPackage, rejectReview } from 'worklanes/node';
import { must } from '../support/results.js';

const MARKUP = '<script>window.ran = true</script><img src=x onerror=window.ran=true>';

/** `root` holds the sample project. The writes come from this process, and not from the server's. */
export async function checkPage(page: Page, url: string, root: string): Promise<void> {
  const shed = join(root, 'kitty-specs/001-garden-shed');
  const sees = (selector: string, hasText: string) =>
    page.locator(selector, { hasText }).first().waitFor();
  const count = (selector: string) => page.locator(selector).count();
  const errors: string[] = [];
  let loads = 0;
  page.on('pageerror', ({ message }) => errors.push(message));
  page.on('console', (message) => {
    if (message.type() === 'error') errors.push(message.text());
  });
  page.on('load', () => loads++);

  await page.goto(url);
  await page.locator('.mission', { hasText: 'Garden shed' }).click();
  await sees('.column[data-column=Done] .card', 'Lay the floor');
  await sees('#project', 'work');
  assert.deepEqual(
    await Promise.all(['.mission', '.column', '.card', '.graph .node'].map(count)),
    [2, 7, 6, 6],
  );
  assert.ok((await count('.graph .edge')) > 0 && (await count('.chart polygon')) > 1);

  must(await moveWorkPackage(shed, { wpId: 'WP05', to: Lane.Claimed, actor: 'ann' }));
  await sees('.column[data-column="In Progress"] .card', 'WP05');

  await page.locator('.card', { hasText: 'Frame the roof' }).click();
  await sees('#detail .prompt', '# Frame the roof');
  await sees('#detail .facts', 'claude');
  await sees('#detail .history', 'in review');

  const file = join(shed, 'tasks/WP03-frame-the-roof.md');
  const feedback = `Add a ridge beam. ${MARKUP}`;
  must(await rejectReview(shed, { wpId: 'WP03', reviewer: 'rita', feedback }));
  must(await annotateWorkPackage(shed, { wpId: 'WP03', actor: 'ann', delta: { note: MARKUP } }));
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll('Frame the roof', MARKUP));
  await sees('#detail .reviews', 'changes requested');
  for (const place of ['.card', '#detail h1', '.history', '.reviews', '.prompt'])
    await sees(place, MARKUP);
  assert.equal(await count('body script, img[src=x]'), 0);
  assert.equal(await page.evaluate('window.ran'), undefined);

  await page.keyboard.press('Escape');
  await page.locator('#detail').waitFor({ state: 'hidden' });

  writeFileSync(join(root, 'kitty-specs/002-rain-barrel/status.events.jsonl'), 'no row\n{}\n');
  await sees('#missions .warning', '002-rain-barrel');

  assert.deepEqual({ errors, loads }, { errors: [], loads: 1 });
}
