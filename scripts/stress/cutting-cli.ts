import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { err } from 'neverthrow';
import { annotateWorkPackage, readMission, type ReadFrom } from 'worklanes/node';
import { must } from '../support/results.js';
import { eventId, note } from '../support/rows.js';
import { git, scratch, scratchMission, writeTree } from '../support/scratch.js';
import { lockFileOf } from './races.js';

/**
 * Notes the log's size, appends under the lock, and commits without it. When that fails, as every
 * third commit is made to, it cuts the log back to the noted size, as Spec Kitty 3.2 does.
 */
const CUTTING_CLI = `
  lock=$1 log=$2 row=$3 stop=$4 turn=1000
  export SLOW_HOOK=1
  until [ -e "$stop" ]; do
    size=$(wc -c <"$log") turn=$((turn + 1))
    sleep 0.$((RANDOM % 3 + 1))
    until exec 9>>"$lock" && flock 9 && [ "$lock" -ef /dev/fd/9 ]; do exec 9>&-; done
    echo "\${row/NNNN/$turn}" >>"$log"
    rm "$lock"; exec 9>&-
    if ((turn % 3)) && git add "$log" && git commit -qm "chore: WP01 claimed" "$log"; then echo committed
    else truncate -s "<$size" "$log"; echo cut; fi 2>/dev/null
  done`;

/** Writes `count` notes beside that script, whose commit hook takes `hookSeconds`, and beside a user's own changes. */
export async function besideACuttingCli(count: number, hookSeconds: number): Promise<string> {
  const { root, directory, log } = scratchMission([{ id: 'WP01', lane: 'planned' }], {
    tree: { staged: '1', unstaged: '1' },
  });
  writeTree(root, { staged: '2', unstaged: '2', untracked: '2' });
  git(root, 'add', 'staged');
  mkdirSync(dirname(lockFileOf(root)));
  // One write in fifty waits for the hook too.
  const hook = `#!/bin/bash\nif [ -n "$SLOW_HOOK" ] || ((RANDOM % 50 == 0)); then sleep ${hookSeconds}; fi\n`;
  writeFileSync(join(root, '.git/hooks/pre-commit'), hook, { mode: 0o755 });

  const stop = join(scratch(), 'stop');
  const row = JSON.stringify(
    note(1, 'WP01', { note: 'cli' }, { event_id: `${eventId(0).slice(0, -4)}NNNN` }),
  );
  // It names its lock after the short handle that it was given.
  const lock = lockFileOf(root).replace('001-demo.', 'demo.');
  const cli = spawn('bash', ['-c', CUTTING_CLI, 'cli', lock, log, row, stop], { cwd: root });
  let actions = '';
  cli.stdout.on('data', (chunk: Buffer) => (actions += chunk.toString()));
  const write = (text: string) =>
    annotateWorkPackage(directory, { wpId: 'WP01', actor: 'ann', delta: { note: text } });
  const texts = Array.from({ length: count }, (_, index) => `note ${index}`);
  try {
    for (const text of texts) {
      // On a busy machine the CLI can keep git's index for longer than a write waits for it.
      must(
        await write(text).orElse((error) =>
          error.code === 'commit-failed' ? write(text) : err(error),
        ),
      );
      await sleep(Math.random() * 10);
    }
  } finally {
    writeFileSync(stop, '');
    await once(cli, 'close');
  }
  must(await write('last'));

  for (const from of ['live', { revision: 'HEAD' }] satisfies ReadFrom[]) {
    const notes = new Set(
      must(await readMission(directory, { from })).workPackages[0]?.status?.notes,
    );
    assert.deepEqual(
      texts.filter((text) => !notes.has(text)),
      [],
      'Every acknowledged row is there.',
    );
  }
  assert.equal(git(root, 'status', '--porcelain'), 'M  staged\n M unstaged\n?? untracked');
  assert.equal(git(root, 'show', 'HEAD:staged') + readFileSync(join(root, 'staged'), 'utf8'), '12');
  const times = (word: string) => actions.split('\n').filter((line) => line === word).length;
  return `beside a CLI that committed ${times('committed')} times and cut the log ${times('cut')} times: all ${count} rows are there`;
}
