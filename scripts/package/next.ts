import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { scratchMission, writeTree } from '../support/scratch.js';
import { consumer } from '../support/tarball.js';

const claimingPage = (wpId: string, head: string) => `${head}
  export default async function Page() {
    const moved = await moveWorkPackage(process.env.MISSION, { wpId: '${wpId}', to: 'claimed', actor: 'ann' });
    return <p>{moved.isOk() ? 'moved' : moved.error.message}</p>;
  }`;

const APP = {
  'app/layout.js': `export default function Layout({ children }) {
    return <html><body>{children}</body></html>;
  }`,
  'app/page.js': `import { readProject } from 'worklanes/node';
  export default async function Page() {
    const { missions } = (await readProject(process.env.BOARD_ROOT))._unsafeUnwrap();
    return <ul>{missions[0].workPackages.map(({ id, lane }) => <li key={id}>{id + ' ' + lane}</li>)}</ul>;
  }`,
  'app/import/page.js': claimingPage('WP02', `import { moveWorkPackage } from 'worklanes/node';`),
  'app/require/page.js': claimingPage(
    'WP03',
    `const { moveWorkPackage } = require('worklanes/node');`,
  ),
};

/** Builds pages that read and write, with no Next configuration. The build renders them. */
export function checkNext(tarball: string): void {
  const app = writeTree(consumer(tarball, 'next@16', 'react@19', 'react-dom@19'), APP);
  const rendered = (page: string) =>
    readFileSync(join(app, `.next/server/app/${page}.html`), 'utf8');
  for (const bundler of ['turbopack', 'webpack']) {
    const { root, directory } = scratchMission([
      { id: 'WP01', lane: 'for_review' },
      { id: 'WP02', lane: 'planned' },
      { id: 'WP03', lane: 'planned' },
    ]);
    rmSync(join(app, '.next'), { recursive: true, force: true });
    const { status, stdout, stderr } = spawnSync(
      join(app, 'node_modules/.bin/next'),
      ['build', `--${bundler}`],
      {
        cwd: app,
        encoding: 'utf8',
        env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1', BOARD_ROOT: root, MISSION: directory },
      },
    );
    assert.equal(status, 0, stdout + stderr);
    assert.doesNotMatch(stdout + stderr, /warning/i);
    assert.match(rendered('index'), /<li>WP01 for_review<\/li>/);
    for (const page of ['import', 'require'])
      assert.equal(/<p>(.*?)<\/p>/s.exec(rendered(page))?.[1], 'moved');
    console.log(
      `Next with ${bundler}: pages that read and write build and render, with no warning`,
    );
  }
}
