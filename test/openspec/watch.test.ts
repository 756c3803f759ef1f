import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { readOpenSpecBoard, setTaskDone, watchOpenSpec } from 'worklanes/node';
import { codeOf, must, scratch, under, writeTree } from '../support/index.js';

const FILES = under('openspec', {
  'specs/lamp/spec.md': '## Purpose',
  'changes/a/proposal.md': 'Why.',
  'changes/a/tasks.md': '- [ ] Saw\n',
  'changes/b/tasks.md': '- [ ] Sand\n',
});

async function watching(files = FILES, options = {}) {
  const [root, stop, items] = [scratch(files), new AbortController(), []];
  const loop = (async () => {
    for await (const item of watchOpenSpec(root, { ...options, signal: stop.signal }))
      items.push(must(item));
  })();
  onTestFinished(() => (stop.abort(), loop));
  await vi.waitFor(() => expect(items).toMatchObject([{ changed: [], files: [] }]), 30_000);
  const settled = (check = () => undefined) =>
    vi.waitFor(async () => {
      expect(items.at(-1).board).toEqual(must(await readOpenSpecBoard(root)));
      check();
    }, 30_000);
  return { root, items, settled };
}

const write = (tree) => (root) => writeTree(root, tree);

it.each([
  [
    'a tick',
    (root) => setTaskDone(root, 'a', { file: 'tasks.md', line: 1, text: 'Saw', isDone: true }),
    ['a'],
  ],
  [
    'an edit that leaves the card as it is',
    write({ 'openspec/changes/a/proposal.md': 'Why not.' }),
    ['a'],
  ],
  ['a new change', write({ 'openspec/changes/c/specs/lamp/spec.md': '' }), ['c']],
  [
    'a removed change',
    (root) => rmSync(join(root, 'openspec/changes/b'), { recursive: true }),
    ['b'],
  ],
  ['a new worktree', write({ '.worktrees/b/openspec/changes/b/tasks.md': '- [x] Sand\n' }), ['b']],
  ['another default schema', write({ 'openspec/config.yaml': 'schema: gone' }), ['a', 'b']],
  [
    'an edited main spec',
    write({ 'openspec/specs/lamp/spec.md': '## Purpose\nLight.' }),
    [],
    'openspec/specs/lamp/spec.md',
  ],
  [
    'archiving',
    (root) => {
      mkdirSync(join(root, 'openspec/changes/archive'));
      renameSync(
        join(root, 'openspec/changes/a'),
        join(root, 'openspec/changes/archive/2026-01-02-a'),
      );
    },
    ['archive/2026-01-02-a', 'a'],
  ],
])('names what %s has changed', async (_, edit, changed, file) => {
  const { root, items, settled } = await watching();
  await edit(root);
  const all = (key) => [...new Set(items.flatMap((item) => item[key]))];
  await settled(() =>
    expect([all('changed'), all('files')]).toEqual([
      changed,
      expect.arrayContaining([file ?? expect.any(String)]),
    ]),
  );
});

it('ends a random run of edits as a fresh read does', async () => {
  const { root, settled } = await watching();
  const edit = fc.tuple(
    fc.constantFrom('openspec/changes/a', 'openspec/changes/n', '.worktrees/a/openspec/changes/a'),
    fc.constantFrom(
      ['tasks.md', '- [x] Saw\n'],
      ['tasks.md', '- [ ] Saw\n- [ ] Oil\n'],
      ['.openspec.yaml', 'schema: spec-driven\nphase: coded'],
      ['specs/x/spec.md', ''],
      null,
    ),
  );
  for (const [index, [folder, file]] of fc.sample(edit, 40).entries()) {
    if (file) writeTree(join(root, folder), Object.fromEntries([file]));
    else rmSync(join(root, folder), { recursive: true, force: true });
    if (index % 8 === 7) await settled();
  }
});

it('waits for openspec init when the project may be new', async () => {
  const { root, items } = await watching({}, { mayBeNew: true });
  writeTree(root, { 'openspec/changes/a/tasks.md': '' });
  await vi.waitFor(() => expect(items.at(-1).board.changes).toMatchObject([{ key: 'a' }]), 30_000);
});

it('ends with an error outside an OpenSpec project', async () => {
  const codes = [];
  for await (const item of watchOpenSpec(scratch())) codes.push(codeOf(item));
  expect(codes).toEqual(['folder-not-found']);
});
