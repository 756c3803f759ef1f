import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkOpenSpec, readChange, readOpenSpecBoard, readSpecs } from 'worklanes/node';
import { codeOf, codesOf, must, scratch, under, vectors } from '../support/index.js';

const project = (files) => scratch(under('openspec', files));
const requirement = (name) => `### Requirement: ${name}\nIt SHALL go.\n#### Scenario: A\n- ok\n`;
const SPEC = `## Purpose\nSays how the lamp in the hall is switched on and off.\n## Requirements\n${requirement('On')}`;
const schema = (artifacts, rest = '') =>
  `name: own\nversion: 1\nartifacts:\n${artifacts.map((fields) => `- {${fields}, description: d, template: t.md}\n`).join('')}${rest}`;
const SPLIT = schema(["id: tasks, generates: 't/*.md'"]);

it.each(vectors('openspec-documents').filter(({ kind }) => kind === 'status'))(
  'gives the artifacts of $name as OpenSpec does',
  async ({ files, expected }) => {
    const { change, applyState } = must(
      await readChange(project({ 'changes/c': null, ...files }), 'c'),
    );
    expect(Object.values(change.tasks)).toEqual(expected.list);
    expect(codesOf(change.diagnostics)).toEqual([expected.error ?? []].flat());
    if (expected.error) return;
    expect(change.artifacts.map(({ id, status, missing }) => [id, status, ...missing])).toEqual(
      expected.artifacts,
    );
    expect(applyState).toBe(expected.state);
  },
);

describe("a change keeps its card and OpenSpec's counts, and says what is wrong, with", () => {
  it.each([
    ['a sound schema', SPLIT, '', 2],
    ['a schema without a version', SPLIT.replace('version: 1\n', ''), '', 1, 'schema-invalid'],
    [
      'a schema that repeats an id',
      schema(['id: a, generates: a', 'id: a, generates: b']),
      '',
      1,
      'schema-invalid',
    ],
    [
      'a schema that requires nothing real',
      `${SPLIT}apply: {requires: [x]}`,
      '',
      1,
      'schema-invalid',
    ],
    [
      'a schema that leaves the folder',
      schema(["id: tasks, generates: '../x.md'"]),
      '',
      1,
      'schema-invalid',
    ],
    ["a schema that is not the project's", null, '', 1, 'schema-unknown'],
    ['a time in created', SPLIT, 'created: 2026-01-02 10:00', 1, 'metadata-invalid'],
    ['a word in skip_specs', SPLIT, 'skip_specs: yes', 1, 'metadata-invalid'],
  ])('%s', async (_, text, keys, total, ...codes) => {
    const root = project({
      ...(text && { 'schemas/own/schema.yaml': text }),
      'changes/c/.openspec.yaml': `schema: own\n${keys}`,
      'changes/c/tasks.md': '- [ ] a',
      'changes/c/t/one.md': '- [ ] a\n- [ ] b',
    });
    const [change] = must(await readOpenSpecBoard(root)).changes;
    expect([change.tasks.total, ...codesOf(change.diagnostics)]).toEqual([total, ...codes]);
  });

  it('a linked folder', async () => {
    const root = project({ changes: null, 'elsewhere/tasks.md': '- [ ] a' });
    symlinkSync('../elsewhere', join(root, 'openspec/changes/c'));
    expect(must(await readOpenSpecBoard(root)).changes).toMatchObject([
      { tasks: { total: 1 }, diagnostics: [{ code: 'change-linked' }] },
    ]);
  });

  it('boxes in a code block', async () => {
    const root = project({ 'changes/c/tasks.md': '```\n- [ ] a\n- [ ] b\n```' });
    expect(must(await readOpenSpecBoard(root)).changes).toMatchObject([
      { tasks: { total: 2 }, diagnostics: [{ code: 'task-in-example', line: 2 }] },
    ]);
  });
});

it.each([
  ['{a,b}.md', ['a.md', 'b.md']],
  ['./t\\\\*.md', ['t/c.md']],
  ['t', []],
])('takes the pattern %s as OpenSpec does', async (glob, files) => {
  const root = project({
    'config.yaml': 'schema: own',
    'schemas/own/schema.yaml': schema([`id: notes, generates: "${glob}"`]),
    ...under('changes/c', { 'a.md': '', 'b.md': '', 't/c.md': '' }),
  });
  expect(must(await readChange(root, 'c')).change.artifacts[0].files).toEqual(files);
});

describe('readChange', () => {
  const files = {
    'README.md': 'Notes.',
    'proposal.md': '\uFEFF## Why',
    'design.md': Buffer.from([0xe9]),
    'picture.png': '',
    'specs/lamp/spec.md': `## MODIFIED Requirements\n${requirement('Off')}`,
    'tasks.md': '- [x] Saw',
  };
  const root = () =>
    project({
      'specs/lamp/spec.md': SPEC,
      ...under('changes/c', files),
      ...under('changes/archive/2026-01-02-c', files),
    });

  it('gives the documents, the deltas and why the change cannot be archived', async () => {
    const detail = must(await readChange(root(), 'c'));
    expect(
      detail.documents.map(({ file, artifact, text }) => [file, artifact, text.slice(0, 6)]),
    ).toEqual([
      ['proposal.md', 'proposal', '## Why'],
      ['specs/lamp/spec.md', 'specs', '## MOD'],
      ['tasks.md', 'tasks', '- [x] '],
      ['README.md', null, 'Notes.'],
    ]);
    expect(detail).toMatchObject({
      applyState: 'all_done',
      deltas: [{ capability: 'lamp', operation: 'modified', name: 'Off', line: 2 }],
      archiveBlockers: [{ code: 'modified-missing', requirement: 'Off', line: 2 }],
    });
    expect(codesOf(detail.diagnostics)).toEqual(['modified-missing', 'file-not-utf8']);
  });

  it('reads an archived change, which nothing blocks', async () => {
    expect(must(await readChange(root(), 'archive/2026-01-02-c'))).toMatchObject({
      change: { id: 'c', key: 'archive/2026-01-02-c', archived: true },
      archiveBlockers: [],
    });
  });

  it.each([
    ['d', 'change-not-found'],
    ['archive', 'change-not-found'],
    ['archive/c', 'change-not-found'],
    ['../specs', 'change-id-invalid'],
    [undefined, 'change-id-invalid'],
  ])('answers the id %s with %s', async (id, code) => {
    expect(codeOf(await readChange(root(), id))).toBe(code);
  });
});

it('reads the main specs, and names one that it cannot', async () => {
  const root = project({
    'specs/hall/lamp/spec.md': SPEC,
    'specs/bad/spec.md': Buffer.from([0xe9]),
  });
  expect(must(await readSpecs(root))).toMatchObject({
    specs: [{ capability: 'hall/lamp', requirements: [{ name: 'On', line: 4 }] }],
    diagnostics: [{ code: 'file-not-utf8' }],
  });
  expect(codeOf(await readSpecs(scratch()))).toBe('folder-not-found');
});

it('checks the open changes and the main specs, errors first', async () => {
  const modify = `## MODIFIED Requirements\n${requirement('On')}`;
  const root = project({
    'config.yaml': '[',
    'specs/lamp/spec.md': SPEC,
    'specs/door/spec.md': SPEC.replace('## Purpose', '## About'),
    'changes/a/specs/lamp/spec.md': modify,
    'changes/b/specs/lamp/spec.md': modify,
    'changes/c/specs/lamp/spec.md': modify.replace('On', 'Off'),
    'changes/d/tasks.md': '- Saw',
    'changes/group/e/proposal.md': '',
    'changes/archive/f/specs/lamp/spec.md': 'Nothing.',
  });
  const { findings } = must(await checkOpenSpec(root));
  expect(findings.map(({ severity, change, code }) => `${severity} ${change} ${code}`)).toEqual([
    'error c modified-missing',
    'error group change-nested',
    'error null purpose-missing',
    'warning d no-deltas',
    'warning d tasks-without-boxes',
    'warning null metadata-invalid',
    'warning a requirement-overlap',
    'warning b requirement-overlap',
  ]);
});
