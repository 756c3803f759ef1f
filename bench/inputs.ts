import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { move, note, wpFile, type Fields, type WPSketch } from '../scripts/support/rows.js';
import { renderJsonLine } from '../src/log/render-json.js';
import { scratch, under, writeTree } from '../scripts/support/scratch.js';

/** In Spec Kitty's bytes, as real logs are. */
const logText = (rows: readonly Fields[]) => rows.map(renderJsonLine).join('');

const LIFE = [
  'genesis',
  'planned',
  'claimed',
  'in_progress',
  'for_review',
  'in_review',
  'approved',
  'done',
];

const ulidOf = (seed: string) =>
  `01K${createHash('md5').update(seed).digest('hex').slice(0, 23).toUpperCase()}`;

export const wpIds = (count: number) =>
  Array.from({ length: count }, (_, index) => `WP${String(index + 1).padStart(2, '0')}`);

/** The rows of work packages that go from seeding to done, ten each, with the payloads that real rows carry. */
export function lifeRows(wpCount: number, slug = '001-demo'): Fields[] {
  return wpIds(wpCount).flatMap((id, wp) => {
    const review = { reference: `approval:${id}`, reviewer: 'reviewer-rita', verdict: 'approved' };
    const shared = (step: number) => ({
      actor: 'claude:sonnet:builder-bea:implementer',
      event_id: ulidOf(`${slug} ${id} ${step}`),
    });
    const moves = LIFE.slice(1).map((to, step) =>
      move(wp * 10 + step, id, LIFE[step] ?? '', to, {
        ...shared(step),
        evidence: to === 'done' ? { review } : null,
        mission_id: ulidOf(slug),
        mission_slug: slug,
        policy_metadata:
          to === 'claimed'
            ? { agent: 'claude', shell_pid: 4000 + wp, shell_pid_created_at: '1783000000.25' }
            : null,
        reason:
          step % 2
            ? `${id} is ready for the next step: the tests pass and the checklist is complete`
            : null,
        review_ref: null,
        review_result: to === 'approved' ? review : null,
      }),
    );
    const deltas = [
      { subtasks: { T001: 'done', T002: 'done' } },
      { agent: 'codex', role: 'reviewer' },
      { note: 'Looked over, and found nothing to change.' },
    ];
    return [
      ...moves,
      ...deltas.map((delta, step) => note(wp * 10 + 7 + step, id, delta, shared(7 + step))),
    ];
  });
}

const FRONTMATTER = `requirement_refs:
- FR-001
- FR-002
planning_base_branch: main
merge_target_branch: main
branch_strategy: Planned on main. The finished work merges back into main, unless a human redirects it.
agent: "claude:sonnet:builder-bea:implementer"
shell_pid: "4711"
history:
- at: '2026-01-01T00:00:00Z'
  actor: planner
  action: Prompt generated
owned_files:
- src/part/**
- test/part/**
execution_mode: code_change
tags: []
`;

const BODY = 'Some guidance — with a dash — on what to build, and on how to check it.\n'.repeat(
  140,
);

/** A project whose missions have six work packages and 60 rows each, close to real averages. */
export function generatedProject(missions: number): string {
  const root = scratch();
  const tasks = wpIds(6).map((id): [string, string] => [
    `tasks/${id}-part.md`,
    wpFile({ id }).replace('\n---\n', `\n${FRONTMATTER}---\n`) + BODY,
  ]);
  for (let index = 0; index < missions; index++) {
    const slug = `mission-${index}`;
    const files = {
      'meta.json': JSON.stringify({ mission_slug: slug, mission_id: ulidOf(slug) }),
      'status.events.jsonl': logText(lifeRows(6, slug)),
      ...Object.fromEntries(tasks),
    };
    writeTree(root, under(`kitty-specs/${slug}`, files));
  }
  return root;
}

/** Copies a project's missions, in turn, until it has this many. */
export function repeatMissions(root: string, count: number): string {
  const folder = (name: string) => join(root, 'kitty-specs', name);
  const names = readdirSync(folder(''));
  for (let index = names.length; index < count; index++) {
    const name = names[index % names.length] ?? '';
    cpSync(folder(name), folder(`copy-${index}-${name}`), { recursive: true });
  }
  return root;
}

export function logsOf(root: string): string[] {
  return readdirSync(join(root, 'kitty-specs'))
    .map((name) => join(root, 'kitty-specs', name, 'status.events.jsonl'))
    .filter((file) => existsSync(file))
    .map((file) => readFileSync(file, 'utf8'));
}

/** Each depends on the one before, and the first half are done. */
export function chain(count: number): WPSketch[] {
  return wpIds(count).map((id, index, ids) => ({
    id,
    lane: index < count / 2 ? 'done' : 'planned',
    deps: ids.slice(Math.max(0, index - 1), index),
  }));
}
