import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { BrowserContext } from 'playwright-core';
import { Lane } from 'worklanes';
import { annotateWorkPackage, moveWorkPackage } from 'worklanes/node';
import { must } from '../support/results.js';
import { openTab } from './tab.js';

const PLACE = `({
  focus: document.activeElement.id,
  selection: String(getSelection()),
  scroll: document.getElementById('detail-content').scrollTop > 0,
})`;

/** `root` holds the sample project. */
export async function checkFocus(browser: BrowserContext, url: string, root: string) {
  const shed = join(root, 'kitty-specs/001-garden-shed');
  const { page, sees, boxOf, close } = await openTab(browser, `${url}#mission=001-garden-shed`);
  // A note leaves the mission list as it was, so this also shows that any item redraws the panel.
  const redraw = async (note: string) => {
    must(await annotateWorkPackage(shed, { wpId: 'WP04', actor: 'ann', delta: { note } }));
    await sees('#detail .history', note);
  };
  await page.setViewportSize({ width: 800, height: 400 });
  const [id, badge] = [await boxOf('#card-WP04 b'), await boxOf('#card-WP04 .badge')];
  assert.ok(id.height <= badge.height, 'An id stays on one line.');

  await page.locator('#card-WP04').press('Enter');
  await sees('#detail :focus');
  await page.locator('.prompt pre').scrollIntoViewIfNeeded();
  await page.locator('.prompt pre').selectText();
  await redraw('Oil the hinges.');
  assert.deepEqual(await page.evaluate(PLACE), {
    focus: 'detail-content',
    selection: '# Hang the door',
    scroll: true,
  });
  const [button, content] = [await boxOf('.close'), await boxOf('#detail-content')];
  assert.ok(button.bottom <= content.y, 'The close button covers nothing.');

  await page.locator('#filter').fill('gard');
  await redraw('Fit a latch.');
  await page.keyboard.type('en');
  assert.equal(await page.locator('#filter').inputValue(), 'garden');

  await page.locator('#detail-content').press('Escape');
  await sees('#card-WP04:focus');
  must(
    await moveWorkPackage(shed, {
      wpId: 'WP04',
      to: Lane.Blocked,
      actor: 'codex',
      reason: 'No door.',
    }),
  );
  await sees('[data-column=Blocked] #card-WP04:focus');
  await close();
}
