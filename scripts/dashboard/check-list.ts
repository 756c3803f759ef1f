import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext } from 'playwright-core';
import { FINISHED, LONG_NAME } from './crowd.js';
import { openTab } from './tab.js';

/** `root` holds the crowded project, whose open missions are older than its finished ones. */
export async function checkList(browser: BrowserContext, url: string, root: string): Promise<void> {
  const { page, sees, boxOf, texts, close } = await openTab(browser, `${url}#mission=bed-50`);
  const checkSelectedIsInView = async () => {
    const [list, item] = [await boxOf('#missions'), await boxOf('.mission[aria-current=true]')];
    assert.ok(item.y >= list.y && item.bottom <= list.bottom, 'The selected mission is in view.');
  };
  assert.deepEqual(await texts('#missions h2'), ['Open · 2', `Finished · ${FINISHED + 1}`]);
  assert.deepEqual((await texts('.mission strong')).slice(0, 3), ['pond', LONG_NAME, 'bed-10']);
  await sees('#mission-pond', 'Jan 1, 2026');
  await checkSelectedIsInView();
  const [long, short] = [
    await boxOf('#mission-calendar strong'),
    await boxOf('#mission-pond strong'),
  ];
  assert.ok(long.height > short.height, 'A long name wraps.');

  await page.keyboard.press('Tab');
  await sees('#skip:focus');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Tab');
  await sees('.card:focus');

  writeFileSync(join(root, 'kitty-specs/bed-50/status.events.jsonl'), 'no row\n{}\n');
  await sees('#missions h2', 'Unreadable · 1');
  await checkSelectedIsInView();

  await page.locator('#filter').fill('FROST plant');
  assert.deepEqual(await texts('.mission strong'), [LONG_NAME]);
  await page.locator('#filter').fill('orchard');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await sees('#mission:focus h1', 'orchard');

  await sees('.figures', '18%');
  const [bar, done] = [await boxOf('.meter'), await boxOf('.meter [data-column=Done]')];
  assert.equal(Math.round((100 * done.width) / bar.width), 18);
  assert.match((await page.locator('.chart svg').getAttribute('aria-label')) ?? '', /Planned: 9/);
  await close();
}
