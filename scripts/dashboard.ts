// Drives the example dashboard in headless Chromium. With --write, also redraws docs/dashboard.png.
// Chromium comes from the CHROMIUM variable, else from PATH.
import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { checkManyTabs, checkOffline } from './dashboard/check-connection.js';
import { checkDamage } from './dashboard/check-damage.js';
import { checkFocus } from './dashboard/check-focus.js';
import { checkList } from './dashboard/check-list.js';
import { checkPage } from './dashboard/check-page.js';
import { checkPaths } from './dashboard/check-paths.js';
import { checkServer } from './dashboard/check-server.js';
import { checkWords } from './dashboard/check-words.js';
import { crowdedProject } from './dashboard/crowd.js';
import { withDashboard } from './dashboard/serve.js';
import { showcaseProject } from './dashboard/showcase.js';
import { git, scratchRepository } from './support/scratch.js';
import { PROJECT, run } from './support/tarball.js';

const SCREENSHOT_BYTES = 200_000;

function sampleRepository(): string {
  const root = scratchRepository({});
  cpSync(join(PROJECT, 'examples', 'sample'), root, { recursive: true });
  git(root, 'add', '--all');
  git(root, 'commit', '--quiet', '--message=Sample');
  return root;
}

async function saveScreenshot(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.locator('.chart svg').waitFor();
  const image = await page.screenshot();
  assert.ok(image.length < SCREENSHOT_BYTES, `The screenshot has ${image.length} bytes.`);
  writeFileSync(join(PROJECT, 'docs', 'dashboard.png'), image);
}

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? run(PROJECT, 'which', 'chromium').trim(),
  args: ['--disable-quic', '--disable-lcd-text', '--font-render-hinting=none'],
});
try {
  // The tabs of one context share its connections, as those of one window do.
  const context = await browser.newContext({
    viewport: { width: 1400, height: 860 },
    locale: 'en-US',
    timezoneId: 'UTC',
  });
  const root = sampleRepository();
  await checkPaths(context, root);
  await withDashboard(root, async (url, stop) => {
    await checkServer(url, root);
    for (const check of [checkPage, checkFocus, checkDamage, checkManyTabs])
      await check(context, url, root);
    await checkOffline(context, url, stop);
  });
  const crowded = crowdedProject();
  await withDashboard(crowded, async (url) => {
    await checkList(context, url, crowded);
    await checkWords(context, url, crowded);
  });
  console.log(`Chromium ${browser.version()} showed the dashboard, and followed its changes.`);
  if (process.argv.includes('--write'))
    await withDashboard(showcaseProject(), async (url) =>
      saveScreenshot(await context.newPage(), url),
    );
} finally {
  await browser.close();
}
