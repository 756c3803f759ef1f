// Three agents take a scratch mission from its first claim to merge, all at once, each committing in
// its own worktree. They share nothing but the repository, so they could as well be separate
// processes, or the Spec Kitty CLI.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { boardOf, dependencyGraphOf, Lane, nextStep, workspaceOf, type Mission } from 'worklanes';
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

const { root, directory, git } = scratchMission({
  WP01: [],
  WP02: ['WP01'],
  WP03: ['WP01'],
  WP04: [],
  WP05: ['WP02', 'WP03'],
});

/** Another agent got there first. */
const isLostRace = ({ code }: WriteError) => code === 'claim-conflict' || code === 'start-rejected';

const hasBranch = (name: string) => git(['branch', '--list', name]) !== '';

/** The library says where the work goes. Making the worktree is the caller's job. */
function openWorkspace(mission: Mission, wpId: string): string {
  const workspace = workspaceOf(mission, wpId);
  if (!workspace) return root;
  const { branch, parent, toMerge, sparsePatterns } = workspace;
  const path = join(root, workspace.path);
  if (existsSync(path)) return path;
  if (!hasBranch(parent)) git(['branch', parent, mission.targetBranch ?? 'HEAD']);
  git(['worktree', 'add', ...(hasBranch(branch) ? [path, branch] : ['-b', branch, path, parent])]);
  if (sparsePatterns.length > 0)
    git(['-C', path, 'sparse-checkout', 'set', '--no-cone', ...sparsePatterns]);
  for (const revision of toMerge) {
    if (git(['rev-parse', '--revs-only', revision]) !== '')
      git(['-C', path, 'merge', '--no-edit', revision]);
  }
  return path;
}

async function implement(mission: Mission, actor: string, wpId: string): Promise<void> {
  // First, so that the claim can name the commit that the work starts from.
  const worktree = openWorkspace(mission, wpId);
  const started = await startImplementation(directory, { wpId, actor });
  if (started.isErr() && isLostRace(started.error)) return;
  orExit(started);
  console.log(`${actor} implements ${wpId}`);
  writeFileSync(join(worktree, `${wpId}.txt`), `Made by ${actor}.\n`);
  git(['-C', worktree, 'add', `${wpId}.txt`]);
  git(['-C', worktree, 'commit', `--message=Implement ${wpId}`]);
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
  const reviewResult = {
    reviewer: actor,
    verdict: 'approved',
    reference: `approval:${wpId}`,
  } as const;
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
    if (step.reason === 'claimable') await implement(mission, actor, step.wpId);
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

const approved = orExit(await readMission(directory));
console.log(nextStep(approved).message);
for (const { branch } of approved.workspacePlan?.workspaces ?? [])
  git(['merge', '--no-edit', branch]);
orExit(await markMerged(directory));
console.log(
  `${nextStep(orExit(await readMission(directory))).message} Merged: ${git(['ls-files', '*.txt']).replaceAll('\n', ', ')}.`,
);
