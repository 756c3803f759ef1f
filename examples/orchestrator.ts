// Three agents take a scratch mission from its first claim to merge, all at once. They share
// nothing but the files, so they could as well be separate processes, or the Spec Kitty CLI.
import { setTimeout as sleep } from 'node:timers/promises';
import { boardOf, dependencyGraphOf, Lane, mergeReadinessOf, nextStep } from 'worklanes';
import {
  markMerged,
  moveWorkPackage,
  readMission,
  seedMission,
  startImplementation,
  startReview,
} from 'worklanes/node';
import { annotateWorkPackage, type WriteError } from 'worklanes/node';
import { orExit, scratchMission } from './support.js';

const { directory, git } = scratchMission({
  WP01: [],
  WP02: ['WP01'],
  WP03: ['WP01'],
  WP04: [],
  WP05: ['WP02', 'WP03'],
});

/** Another agent got there first. */
const isLostRace = ({ code }: WriteError) => code === 'claim-conflict' || code === 'start-rejected';

async function implement(actor: string, wpId: string): Promise<void> {
  const started = await startImplementation(directory, { wpId, actor });
  if (started.isErr() && isLostRace(started.error)) return;
  orExit(started);
  console.log(`${actor} implements ${wpId}`);
  orExit(
    await annotateWorkPackage(directory, { wpId, actor, delta: { subtasks: { T001: 'done' } } }),
  );
  orExit(
    await moveWorkPackage(directory, {
      wpId,
      actor,
      to: Lane.ForReview,
      implementationEvidencePresent: true,
    }),
  );
}

async function review(actor: string, wpId: string): Promise<void> {
  const started = await startReview(directory, { wpId, actor });
  if (started.isErr() && isLostRace(started.error)) return;
  orExit(started);
  console.log(`${actor} approves ${wpId}`);
  const reviewResult = { reviewer: actor, verdict: 'approved', reference: `approval:${wpId}` };
  orExit(await moveWorkPackage(directory, { wpId, actor, to: Lane.Approved, reviewResult }));
}

async function work(actor: string): Promise<void> {
  for (;;) {
    const mission = orExit(await readMission(directory));
    const step = nextStep(mission);
    const submitted = boardOf(mission).lanes[Lane.ForReview].find(
      ({ status }) => status?.actor !== actor,
    );
    if (step.kind === 'merge') return;
    if (step.reason === 'claimable') await implement(actor, step.wpId);
    else if (submitted) await review(actor, submitted.id);
    else if (step.kind === 'blocked' && step.reason !== 'review-in-progress')
      throw new Error(step.message);
    else await sleep(20);
  }
}

orExit(await seedMission(directory, { actor: 'planner' }));
const { groups } = dependencyGraphOf(orExit(await readMission(directory)));
console.log(`Waves: ${groups.map((group) => group.join(' + ')).join(', then ')}`);

await Promise.all(['claude', 'codex', 'gemini'].map(work));

console.log(
  `Ready to merge: ${String(mergeReadinessOf(orExit(await readMission(directory))).isReady)}`,
);
orExit(await markMerged(directory));
console.log(
  `${nextStep(orExit(await readMission(directory))).message} ${git(['rev-list', '--count', 'HEAD'])} commits.`,
);
