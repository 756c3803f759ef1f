import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Lane } from 'worklanes';
import {
  annotateWorkPackage,
  readFeedback,
  readMission,
  rejectReview,
  startImplementation,
  type WriteError,
} from 'worklanes/node';
import type { ResultAsync } from 'neverthrow';
import { must } from '../support/results.js';
import { git, scratchMission } from '../support/scratch.js';
import { Writer } from './pool.js';
import { numbered } from './races.js';
import type { Job } from './worker.js';

/** A git process that was killed leaves its own lock files. The error must name each, and then the write must work. */
async function recover(
  write: () => ResultAsync<unknown, Pick<WriteError, 'message'> & { code: string }>,
): Promise<number> {
  for (let remedies = 0; ; remedies++) {
    const result = await write();
    if (result.isOk()) return remedies;
    const lock = /'([^']+\.lock)'[^]*delete the \.lock file/.exec(result.error.message)?.[1];
    assert.ok(lock && remedies < 4, result.error.message);
    rmSync(lock, { force: true });
  }
}

/** Runs a job once to load and time it, then kills the writer at a random moment of a second job. */
async function killDuring(warmUp: Job, job: Job, withChildren: boolean): Promise<string> {
  const writer = await Writer.start();
  await writer.run(warmUp);
  const started = performance.now();
  await writer.run(warmUp);
  const span = (performance.now() - started) * 1.5;
  const answer = writer.run(job);
  await sleep(Math.random() * span);
  await writer.kill(withChildren);
  return answer;
}

export async function randomKills(count: number): Promise<string> {
  const ids = numbered(count);
  const { root, directory } = scratchMission(
    ids.map((id, index) => ({ id, lane: index % 2 ? 'in_review' : 'planned' })),
  );
  const tally = { whole: 0, none: 0, remedies: 0 };
  const noteOn = { wpId: 'WP01', actor: 'ann', delta: { note: 'Still here.' } };
  for (const [index, wpId] of ids.entries()) {
    const rejects = index % 2 === 1;
    const request = { wpId, actor: 'bob', reviewer: 'rev', feedback: 'Fix it.' };
    const job = {
      operation: rejects ? 'rejectReview' : 'startImplementation',
      directory,
      request,
    } as const;
    const answer = await killDuring(
      { operation: 'annotateWorkPackage', directory, request: noteOn },
      job,
      index % 4 < 2,
    );

    const { log, workPackages } = must(await readMission(directory));
    const rows = [...log.transitions, ...log.annotations].filter(
      (row) => row.wpId === wpId && [request.actor, request.reviewer].includes(row.actor),
    );
    const isWhole =
      workPackages.find(({ id }) => id === wpId)?.lane ===
      (rejects ? Lane.Planned : Lane.InProgress);
    assert.equal(rows.length, isWhole ? 2 : 0, 'An operation is there whole, or not at all.');
    assert.ok(isWhole || answer === 'killed', 'An acknowledged operation is there.');
    tally[isWhole ? 'whole' : 'none']++;

    const retry = () =>
      rejects ? rejectReview(directory, request) : startImplementation(directory, request);
    tally.remedies += await recover(isWhole ? () => annotateWorkPackage(directory, noteOn) : retry);
    if (rejects) {
      const feedback = must(await readFeedback(directory, wpId));
      assert.ok(
        feedback && git(root, 'ls-tree', 'HEAD', feedback.path),
        'A committed pointer has its artifact committed.',
      );
    }
  }
  return `${count} kills: ${tally.whole} operations whole, ${tally.none} absent, none torn; ${tally.remedies} stale git locks named`;
}
