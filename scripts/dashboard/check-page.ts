import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext } from 'playwright-core';
import { Lane } from 'worklanes';
import { annotateWorkPackage, moveWorkPackage, rejectReview } from 'worklanes/node';
import { must } from '../support/results.js';
import { openTab } from './tab.js';

const MARKUP = '<script>window.ran = true</script><img src=x onerror=window.ran=true>';

/** `root` holds the sample project. The writes come from this process, and not from the server's. */
export async function checkPage(browser: BrowserContext, url: string, root: string): Promise<void> {
  const shed = join(root, 'kitty-specs/001-garden-shed');
  const { page, sees, count, close } = await openTab(browser, url);
  let reloads = 0;
  page.on('load', () => reloads++);

  await page.locator('.mission', { hasText: 'Garden shed' }).click();
  await sees('.column[data-column=Done] .card', 'Lay the floor');
  await sees('.column[data-column=Review] .card', 'WP03');
  await sees('#project', 'work');
  assert.deepEqual(
    await Promise.all(['.mission', '.column', '.card', '.graph .node'].map(count)),
    [2, 7, 6, 6],
  );
  assert.ok((await count('.graph .edge')) > 0 && (await count('.chart polygon')) > 1);

  must(await moveWorkPackage(shed, { wpId: 'WP05', to: Lane.Claimed, actor: 'ann' }));
  await sees('.column[data-column="In progress"] .card', 'WP05');

  await page.locator('.card', { hasText: 'Frame the roof' }).click();
  await sees('#detail .prompt', '# Frame the roof');
  await sees('#detail .facts', 'claude');
  await sees('#detail .history', 'in review');

  const file = join(shed, 'tasks/WP03-frame-the-roof.md');
  const feedback = `Add a ridge beam. ${MARKUP}`;
  must(await rejectReview(shed, { wpId: 'WP03', reviewer: 'rita', feedback }));
  must(await annotateWorkPackage(shed, { wpId: 'WP03', actor: 'ann', delta: { note: MARKUP } }));
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll('Frame the roof', MARKUP));
  await sees('#detail .feedback', 'changes requested');
  for (const place of ['.card', '#detail h1', '.history', '.feedback', '.prompt'])
    await sees(place, MARKUP);
  assert.equal(await count('body script, img[src=x]'), 0);
  assert.equal(await page.evaluate('window.ran'), undefined);

  await page.keyboard.press('Escape');
  await page.locator('#detail').waitFor({ state: 'hidden' });

  assert.equal(reloads, 0);
  await close();
}
