import { execFileSync } from 'node:child_process';
import type { Fields } from './rows.js';
import { scratchRepository, writeTree } from './scratch.js';

const UUID = '0a1b2c3d-0000-4000-8000-000000000001';

export function leaseText(phase: string, extra: Fields = {}): string {
  const texts = [
    'task_id',
    'task_path',
    'client_version',
    'client_commit',
    'prepared_on_hostname',
    'base_ref',
    'base_sha',
    'work_ref',
  ];
  return JSON.stringify({
    ...Object.fromEntries(texts.map((key) => [key, 'x'])),
    ...Object.fromEntries(
      ['lease_id', 'lease_token', 'owner', 'prepared_on'].map((key) => [key, UUID]),
    ),
    sdlc_version: '1.1.0',
    lease_kind: 'task-lifecycle',
    owner_kind: 'cli',
    phase,
    claimed_at: '2026-03-01T10:00:00Z',
    expires_at: '2026-03-01T11:00:00Z',
    ...extra,
  });
}

export interface TaskSketch {
  readonly frontmatter?: string;
  readonly lease?: string;
  readonly worktree?: boolean;
  readonly branch?: boolean;
}

/** A repository with tasks. Each has a worktree folder and a branch unless it says otherwise. */
export function scratchTasks(tasks: Readonly<Record<string, TaskSketch>>): string {
  const root = scratchRepository({}, 'main');
  let commands = '';
  for (const [name, { frontmatter, lease, worktree = true, branch = true }] of Object.entries(
    tasks,
  )) {
    if (frontmatter !== undefined)
      writeTree(root, { [`docs/planning/tasks/${name}.md`]: `---\n${frontmatter}\n---\n` });
    if (worktree) writeTree(root, { [`.sdlc/worktrees/${name}`]: null });
    if (branch) commands += `reset refs/heads/task/${name}\nfrom refs/heads/main^0\n\n`;
    if (lease === undefined) continue;
    commands += `commit refs/sdlc/tasks/${name}\ncommitter Scratch <scratch@example.invalid> 0 +0000\ndata 0\n`;
    commands += `M 100644 inline lease.json\ndata ${Buffer.byteLength(lease)}\n${lease}\n`;
  }
  execFileSync('git', ['fast-import', '--quiet'], { cwd: root, input: commands });
  return root;
}
