// Three agents take a scratch mission from its first claim to merge, each committing in its own
// worktree, and one of them dies on the way. They share nothing but the repository, so they could as
// well be separate processes, or the Spec Kitty CLI.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { boardOf, isSameAgent, Lane, nextStep, workspaceOf, type Workspace } from 'worklanes';
import { approveReview, markMerged, readMission, releaseClaim } from 'worklanes/node';
import { startImplementation, startReview, submitForReview, type WriteError } from 'worklanes/node';
import { orExit, scratchMission } from './support.js';

const plan = { WP01: [], WP02: ['WP01'], WP03: ['WP01'], WP04: [], WP05: ['WP02', 'WP03'] };
const { root, directory, git } = scratchMission(plan, { isCoordinated: true });
const read = async () => orExit(await readMission(directory));
const exists = (revision: string) => git(['rev-parse', '--revs-only', revision]) !== '';
const isLostRace = ({ code }: WriteError) => code === 'claim-conflict' || code === 'start-rejected';

/** The library says where the work goes. Making the branch and its worktree is the caller's job. */
function openWorktree({ path, branch, toMerge, sparsePatterns }: Workspace): string {
  const inside = (...args: string[]) => git(['-C', path, ...args]);
  if (!existsSync(join(root, path))) git(['worktree', 'add', path, branch]);
  if (sparsePatterns[0]) inside('sparse-checkout', 'set', '--no-cone', ...sparsePatterns);
  for (const revision of toMerge.filter(exists)) inside('merge', '--no-edit', revision);
  return join(root, path);
}

async function implement(actor: string, wpId: string, workspace: Workspace | null): Promise<void> {
  // The branch comes first, so that the claim can name the commit that the work starts from.
  if (workspace && !exists(workspace.branch))
    git(['branch', workspace.branch, exists(workspace.parent) ? workspace.parent : 'HEAD']);
  const started = await startImplementation(directory, { wpId, actor });
  if (started.isErr() && isLostRace(started.error)) return;
  orExit(started);
  if (actor === 'gemini') throw new Error('It ran out of memory.');
  const worktree = workspace ? openWorktree(workspace) : root;
  writeFileSync(join(worktree, `${wpId}.txt`), `Made by ${actor}.\n`);
  git(['-C', worktree, 'add', `${wpId}.txt`]);
  git(['-C', worktree, 'commit', `--message=Implement ${wpId}`]);
  orExit(await submitForReview(directory, { wpId, actor, subtasks: ['T001'] }));
  console.log(`${actor} implemented ${wpId}`);
}

async function review(reviewer: string, wpId: string): Promise<void> {
  const started = await startReview(directory, { wpId, actor: reviewer });
  if (started.isErr() && isLostRace(started.error)) return;
  orExit(await started.asyncAndThen(() => approveReview(directory, { wpId, reviewer })));
  console.log(`${reviewer} approved ${wpId}`);
}

async function work(actor: string): Promise<void> {
  for (let mission = await read(); nextStep(mission).kind !== 'merge'; mission = await read()) {
    const [step, { lanes }] = [nextStep(mission), boardOf(mission)];
    const others = lanes[Lane.ForReview].find((wp) => !isSameAgent(wp.status?.actor ?? '', actor));
    if (step.reason === 'claimable')
      await implement(actor, step.wpId, workspaceOf(mission, step.wpId));
    else if (others) await review(actor, others.id);
    else if (step.kind !== 'blocked' || step.reason === 'review-in-progress') await sleep(20);
    else throw new Error(step.message);
  }
}

async function releaseAll(agent: string, reason: string): Promise<void> {
  for (const { id: wpId, claim } of (await read()).workPackages) {
    if (!claim || !isSameAgent(claim.holder, agent)) continue;
    orExit(await releaseClaim(directory, { wpId, actor: 'boss', reason, claim: claim.eventId }));
    console.log(`${agent} died, and ${wpId} is free again`);
  }
}

const agents = ['gemini', 'claude', 'codex'];
await Promise.all(
  agents.map((one) => work(one).catch((why: unknown) => releaseAll(one, String(why)))),
);

const { workspacePlan, coordination } = await read();
for (const { branch } of workspacePlan?.workspaces ?? []) git(['merge', '--no-edit', branch]);
orExit(await markMerged(directory));
// The log is on the coordination branch, so the target learns of the work from this merge.
if (coordination) git(['merge', '--no-edit', coordination.branch]);
const landed = orExit(await readMission(directory, { from: { revision: 'HEAD' } }));
console.log(
  `${nextStep(landed).message} Merged: ${git(['ls-files', '*.txt']).replaceAll('\n', ', ')}.`,
);
