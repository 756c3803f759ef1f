import assert from 'node:assert/strict';
import type { BrowserContext } from 'playwright-core';

export const PHONE = { width: 390, height: 780 };

/** A tab at `url`, with the ways in which the checks wait for it and look at it. */
export async function openTab(browser: BrowserContext, url: string) {
  const page = await browser.newPage();
  const errors: string[] = [];
  page.on('pageerror', ({ message }) => errors.push(message));
  page.on('console', (message) => {
    if (message.type() === 'error') errors.push(message.text());
  });
  await page.goto(url);
  await page.locator('#mission h1').waitFor();

  const sees = (selector: string, hasText: string | RegExp = '') =>
    page.locator(selector, { hasText }).first().waitFor();
  const boxOf = async (selector: string) => {
    const box = await page.locator(selector).first().boundingBox();
    assert.ok(box, `${selector} is not shown.`);
    return { ...box, bottom: box.y + box.height };
  };
  return {
    page,
    sees,
    boxOf,
    count: (selector: string) => page.locator(selector).count(),
    texts: (selector: string) => page.locator(selector).allTextContents(),
    close: async () => {
      assert.deepEqual(errors, []);
      await page.close();
    },
  };
}
