// One work package goes through implement, reject, fix, approve and the retrospective.
import { Lane, retrospectiveJson } from 'worklanes';
import {
  annotateWorkPackage,
  createRetrospective,
  moveWorkPackage,
  readFeedback,
  readRetrospective,
} from 'worklanes/node';
import { rejectReview, seedMission, startImplementation, startReview } from 'worklanes/node';
import { orExit, scratchMission } from './support.js';

const { root, directory } = scratchMission({ WP01: [] });
const wpId = 'WP01';

async function implementAndSubmit(): Promise<void> {
  const actor = 'claude';
  orExit(await startImplementation(directory, { wpId, actor }));
  const feedback = orExit(await readFeedback(directory, wpId));
  console.log(
    feedback ? `Fixing: ${feedback.review.body}` : 'Implementing from the specification.',
  );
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
  orExit(await startReview(directory, { wpId, actor: 'codex' }));
}

orExit(await seedMission(directory, { actor: 'planner' }));
await implementAndSubmit();

const { pointer } = orExit(
  await rejectReview(directory, { wpId, reviewer: 'codex', feedback: 'The tail is too short.' }),
);
console.log(`Rejected: ${pointer}`);
console.log(`Retrospective so far: ${orExit(await readRetrospective(root, 'kite')).kind}`);

await implementAndSubmit();
const reviewResult = {
  reviewer: 'codex',
  verdict: 'approved',
  reference: `approval:${wpId}`,
} as const;
orExit(await moveWorkPackage(directory, { wpId, actor: 'codex', to: Lane.Approved, reviewResult }));
console.log('Approved.');

const outcome = orExit(await createRetrospective(root, 'kite'));
console.log(`Retrospective: ${String(retrospectiveJson(outcome, new Date()).json.outcome)}`);
