// The decision that a worker takes before it touches a task: resume, stop or start.
import { randomUUID } from 'node:crypto';
import type { TaskProbe } from 'worklanes/lease';
import { listInFlight, probeTask } from 'worklanes/node';
import { orExit, scratchRepository } from './support.js';

function decide(probe: TaskProbe): 'resume' | 'stop' | 'start' {
  // In this order: a task that can be resumed is always blocked for a fresh start.
  if (probe.resumeCandidate) return 'resume';
  return probe.blockedPreflight ? 'stop' : 'start';
}

const tasks = ['T-1-hinges', 'T-2-latch', 'T-3-paint'];
const { root, git } = scratchRepository(
  Object.fromEntries(
    tasks.map((task) => [`docs/planning/tasks/${task}.md`, '---\nstatus: open/ready\n---\n']),
  ),
);

/** Leaves behind what a worker does: a worktree, a branch and a lease. */
function begin(task: string, phase: string): void {
  git(['worktree', 'add', '--quiet', '-b', `task/${task}`, `.sdlc/worktrees/${task}`]);
  const lease = {
    sdlc_version: '1.1.0',
    lease_kind: 'task-lifecycle',
    ...Object.fromEntries(
      ['lease_id', 'lease_token', 'owner', 'prepared_on'].map((key) => [key, randomUUID()]),
    ),
    ...Object.fromEntries(
      [
        'task_path',
        'client_version',
        'client_commit',
        'prepared_on_hostname',
        'base_ref',
        'base_sha',
      ].map((key) => [key, '']),
    ),
    owner_kind: 'cli',
    task_id: task,
    work_ref: `refs/heads/task/${task}`,
    phase,
    claimed_at: new Date().toISOString(),
    expires_at: null,
  };
  const blob = git(['hash-object', '-w', '--stdin'], JSON.stringify(lease));
  const tree = git(['mktree'], `100644 blob ${blob}\tlease.json\n`);
  git(['update-ref', `refs/sdlc/tasks/${task}`, git(['commit-tree', tree, '-m', 'Lease'])]);
}

begin('T-1-hinges', 'working');
begin('T-2-latch', 'awaiting-review');
const openPullRequests = { 'task/T-2-latch': 41 };

for (const task of tasks) {
  const probe = orExit(await probeTask(root, task, { openPullRequests }));
  console.log(
    `${task.padEnd(12)} lease: ${(probe.leasePhase ?? 'none').padEnd(16)} ${decide(probe)}`,
  );
}
console.log(orExit(await listInFlight(root, { openPullRequests })).counts);
