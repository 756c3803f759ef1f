import { join } from 'node:path';
import type { BrowserContext } from 'playwright-core';
import { Lane } from 'worklanes';
import { moveWorkPackage } from 'worklanes/node';
import { must } from '../support/results.js';
import { openTab, PHONE } from './tab.js';

/** Twice the connections that a browser opens to one server. */
const TABS = 12;

/** `root` holds the sample project. */
export async function checkManyTabs(browser: BrowserContext, url: string, root: string) {
  const tabs = [];
  while (tabs.length < TABS) tabs.push(await openTab(browser, `${url}#mission=001-garden-shed`));
  const block = { wpId: 'WP06', to: Lane.Blocked, actor: 'ann', reason: 'No gutter.' } as const;
  must(await moveWorkPackage(join(root, 'kitty-specs/001-garden-shed'), block));
  for (const { sees } of tabs) await sees('[data-column=Blocked] #card-WP06');
  for (const { close } of tabs) await close();
}

export async function checkOffline(browser: BrowserContext, url: string, stop: () => void) {
  const { page, sees } = await openTab(browser, `${url}#mission=001-garden-shed&wp=WP01`);
  await page.setViewportSize(PHONE);
  stop();
  // A trial click waits until nothing covers the element.
  await page.locator('.offline').click({ trial: true });
  await page.locator('.close').click();
  await sees('#card-WP01:focus');
  await page.close();
}
