import assert from 'node:assert/strict';
import type { BrowserContext } from 'playwright-core';
import { openTab } from './tab.js';

const INTERNAL =
  /\w+_\w+|\b[a-z]+[A-Z]\w+|\b(?:genesis|uninitialized|lanes?|[Ss]eed)\b|stale-from/g;

/** The text and the tooltips of the whole page. */
const ALL_WORDS = `[
  document.body.innerText,
  ...[...document.querySelectorAll('[title], svg title')].map((one) => one.title ?? one.textContent),
].join(' ')`;

/** `root` holds the crowded project. Its path, which an error may show, is none of the page's words. */
export async function checkWords(
  browser: BrowserContext,
  url: string,
  root: string,
): Promise<void> {
  for (const [route, expected] of [
    ['mission=orchard&wp=WP11', 'unscheduled'],
    ['mission=pond&wp=WP01', 'Updated the claim and the subtasks'],
  ]) {
    const { page, sees, close } = await openTab(browser, `${url}#${route}`);
    await sees('#detail', expected);
    const words = (await page.evaluate<string>(ALL_WORDS)).replaceAll(root, '');
    assert.deepEqual(words.match(INTERNAL), null);
    await close();
  }
}
