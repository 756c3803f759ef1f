// Runs the pure entry points in headless Chromium, under a policy that forbids eval.
// Chromium comes from the CHROMIUM variable, else from PATH.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright-core';
import { leaseText } from './support/leases.js';
import { PROJECT, run } from './support/tarball.js';

const SAMPLE = join(PROJECT, 'examples/sample');
const read = (path: string) => readFileSync(join(SAMPLE, path), 'utf8');
const directory = 'kitty-specs/001-garden-shed';
const names = readdirSync(join(SAMPLE, directory), { recursive: true, encoding: 'utf8' }).filter(
  (name) => name.includes('.'),
);
const files = Object.fromEntries(names.map((name) => [name, read(`${directory}/${name}`)]));

const contents = `
  import { boardOf, buildCatalog, buildMission, parseEventLog, rankProfiles } from 'worklanes';
  import { parseLease } from 'worklanes/lease';
  import { getWpLane } from 'worklanes/legacy';
  import { countTasks } from 'worklanes/openspec';
  const given = ${JSON.stringify({ directory, files })};
  const log = given.files['status.events.jsonl'];
  const catalog = buildCatalog({ profiles: [{ layer: 'project', file: 'a', text: ${JSON.stringify(`${read('.kittify/profiles/builder-bea.agent.yaml')}specialization-context: {file-patterns: ["*.py"]}`)} }] });
  let canEval = true;
  try { new Function(''); } catch { canEval = false; }
  const { progress, ready } = boardOf(buildMission(given).value);
  document.body.textContent = JSON.stringify({
    canEval,
    board: [progress.total, progress.mergeReady, ready[0].id],
    // Enough rows for the reader to try compiling its schema.
    rows: parseEventLog(log.repeat(100)).value.transitions.length,
    others: [getWpLane(log, 'WP01'), countTasks('- [x] a').completed, parseLease(${JSON.stringify(leaseText('working'))}).value.lease.phase,
      rankProfiles(catalog, { filePaths: ['src/a.py'] }).value[0].terms.files],
  });`;

const { outputFiles } = buildSync({
  stdin: { contents, resolveDir: PROJECT },
  tsconfigRaw: '{}',
  bundle: true,
  platform: 'browser',
  write: false,
  logLevel: 'error',
});

const server = createServer(({ url }, response) => {
  const isScript = url === '/app.js';
  response.writeHead(200, {
    'content-type': `text/${isScript ? 'javascript' : 'html'}; charset=utf-8`,
    'content-security-policy': "default-src 'none'; script-src 'self'",
  });
  response.end(
    isScript ? outputFiles[0]?.text : '<!doctype html><body><script src="/app.js"></script>',
  );
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? run(PROJECT, 'which', 'chromium').trim(),
  args: ['--disable-quic'],
});
try {
  const page = await browser.newPage();
  page.on('pageerror', (error) => console.error(error));
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  assert.deepEqual(JSON.parse(await page.innerText('body')), {
    canEval: false,
    board: [6, 2, 'WP05'],
    rows: 2300,
    others: ['done', 1, 'working', 1],
  });
  console.log(`Chromium ${browser.version()} drew the sample board without eval.`);
} finally {
  await browser.close();
  server.close();
}
