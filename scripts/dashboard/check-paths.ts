import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContext } from 'playwright-core';
import { scratch } from '../support/scratch.js';
import { withDashboard } from './serve.js';
import { openTab } from './tab.js';

/** A mission's folder opens that mission, in the sample project at `root` and copied out of it. */
export async function checkPaths(browser: BrowserContext, root: string): Promise<void> {
  const copy = scratch();
  cpSync(join(root, 'kitty-specs/001-garden-shed'), copy, { recursive: true });
  for (const [path, name] of [
    [join(root, 'kitty-specs/002-rain-barrel'), 'Rain barrel'],
    [copy, 'Garden shed'],
  ] as const)
    await withDashboard(path, async (url) => {
      const { page, sees, close } = await openTab(browser, url);
      await sees('#mission h1', name);
      await page.locator('#card-WP01').click();
      await sees('#detail .prompt');
      await close();
    });
}
