// One work package goes through implement, reject, fix, approve and the retrospective.
import { retrospectiveJson } from 'worklanes';
import { createRetrospective, readFeedback, readRetrospective } from 'worklanes/node';
import { approveReview, rejectReview } from 'worklanes/node';
import { startImplementation, startReview, submitForReview } from 'worklanes/node';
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
  orExit(await submitForReview(directory, { wpId, actor, subtasks: ['T001'] }));
  orExit(await startReview(directory, { wpId, actor: 'codex' }));
}

await implementAndSubmit();

const { pointer } = orExit(
  await rejectReview(directory, { wpId, reviewer: 'codex', feedback: 'The tail is too short.' }),
);
console.log(`Rejected: ${pointer}`);
console.log(`Retrospective so far: ${orExit(await readRetrospective(root, 'kite')).kind}`);

await implementAndSubmit();
orExit(await approveReview(directory, { wpId, reviewer: 'codex' }));
console.log('Approved.');

const outcome = orExit(await createRetrospective(root, 'kite'));
console.log(`Retrospective: ${String(retrospectiveJson(outcome, new Date()).json.outcome)}`);
