import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readChange, setTaskDone } from 'worklanes/node';
import { countTasks, parseTasks } from 'worklanes/openspec';
import { tickRace } from '../../scripts/stress/races.js';
import { withTaskDone } from '../../src/openspec/tick.js';
import { codeOf, codesOf, errorOf, must, read, scratch, vectors } from '../support/index.js';

const TASKS = 'openspec/changes/c/tasks.md';
const tasksOf = (text) => must(parseTasks(text));
const OPENSPEC_REPORTS = ['task-id-duplicate', 'task-id-group', 'tasks-without-boxes'];

it.each(vectors('openspec-documents').filter(({ kind }) => kind === 'tasks'))(
  'reads $name as OpenSpec does',
  async ({ text, expected }) => {
    const { tasks, change, applyState, diagnostics } = must(
      await readChange(scratch({ [TASKS]: text }), 'c'),
    );
    expect(tasks).toEqual(tasksOf(text).map((task) => ({ file: 'tasks.md', ...task })));
    expect(tasks.filter((task) => task.text).map((task) => [task.text, task.isDone])).toEqual(
      expected.tasks.map((task) => task.slice(1)),
    );
    expect([Object.values(change.tasks), applyState]).toEqual([expected.progress, expected.state]);
    expect(
      diagnostics
        .filter(({ code }) => OPENSPEC_REPORTS.includes(code))
        .map(({ code, line }) => [code, line]),
    ).toEqual(expected.issues.map((issue) => issue.slice(1)));
  },
);

describe('a task', () => {
  it.each([
    ['1.2 Sand', '1.2', 'Sand'],
    ['1.2.3a Sand', '1.2.3a', 'Sand'],
    ['**1.2** Sand', '1.2', 'Sand'],
    ['T001: Sand', 'T001', 'Sand'],
    ['3. Sand', '3', 'Sand'],
    ['404 page', null, '404 page'],
    ['S3 bucket', null, 'S3 bucket'],
    ['1.2x3 grid', null, '1.2x3 grid'],
  ])('"%s" has the id %s and the title "%s"', (text, id, title) => {
    expect(tasksOf(`- [ ] ${text}`)).toMatchObject([{ id, title, text }]);
  });

  it('has its line, headings and depth', () => {
    const text =
      '- [ ] a\n## Wood\n- [ ] b\n  - [ ] c\n\t- [ ] d\n  - [ ] e\n- plain\n  - [ ] f\n```\n# no\n```\n### Oak\n  - [ ] g\n';
    expect(
      tasksOf(text).map(({ line, section, group, depth }) => [line, section, group, depth]),
    ).toEqual([
      [1, null, null, 0],
      [3, 'Wood', 'Wood', 0],
      [4, 'Wood', 'Wood', 1],
      [5, 'Wood', 'Wood', 2],
      [6, 'Wood', 'Wood', 1],
      [8, 'Wood', 'Wood', 0],
      [13, 'Oak', 'Wood', 0],
    ]);
  });

  it('has in its title the lines that it wraps onto, and no notes', () => {
    expect(
      tasksOf('- [ ] 1.1 Hang\r\n  the door\r\n  - a note\r\n- [ ] Oil\nProse\n'),
    ).toMatchObject([{ text: '1.1 Hang', title: 'Hang the door' }, { title: 'Oil' }]);
  });

  it('in a code block or a comment, or without text, counts and is reported', () => {
    const text = '```\n- [ ] a\n```\n<!--\n- [ ] b\n-->\n- [ ]\n<!-- one line -->\n- [ ] c\n';
    expect(tasksOf(text).map(({ diagnostics }) => codesOf(diagnostics))).toEqual([
      ['task-in-example'],
      ['task-in-example'],
      ['task-text-missing'],
      [],
    ]);
  });
});

const markdown = fc
  .tuple(
    fc.constantFrom('', '\uFEFF'),
    fc.array(
      fc.tuple(
        fc.constantFrom('- [ ] ', '  * [x] ', '1. [~] ', '- [ X ] ', '-[✓]', '## ', '```', ''),
        fc.constantFrom('Saw', 'Saw', '1.1 Sand é😀', ''),
        fc.constantFrom('\n', '\r\n', ' \n'),
      ),
    ),
  )
  .map(([start, lines]) => start + lines.flat().join(''));

it('counts what it parses, whatever the line ends', () => {
  fc.assert(
    fc.property(markdown, (text) => {
      const tasks = tasksOf(text);
      expect(countTasks(text)).toEqual({
        total: tasks.length,
        completed: tasks.filter(({ isDone }) => isDone).length,
      });
      expect(tasksOf(text.replace('\uFEFF', '').replaceAll('\r\n', '\n'))).toEqual(tasks);
    }),
  );
});

it('ticks and clears a task by changing one character, and no other task', () => {
  fc.assert(
    fc.property(markdown, fc.nat(), fc.boolean(), (before, pick, isDone) => {
      const tasks = tasksOf(before);
      fc.pre(tasks.length > 0);
      const task = tasks[pick % tasks.length];
      const { text } = must(withTaskDone(before, { ...task, isDone }));
      const differing = text.split('').filter((character, index) => character !== before[index]);
      expect([text.length, differing.length]).toEqual([
        before.length,
        Number(task.isDone !== isDone),
      ]);
      expect(tasksOf(text)).toEqual(
        tasks.map((other) => (other === task ? { ...task, isDone } : other)),
      );
    }),
  );
});

describe('setTaskDone', () => {
  const tick = (root, request) =>
    setTaskDone(root, 'c', { file: 'tasks.md', line: 1, text: 'Saw', isDone: true, ...request });

  it.each([
    [
      'keeps a byte-order mark and mixed line ends',
      '\uFEFF- [ ] Saw\r\n- [ ] b\n',
      '\uFEFF- [x] Saw\r\n- [ ] b\n',
      1,
    ],
    ['finds a task that has moved', '- [ ] New\n- [ ] Saw', '- [ ] New\n- [x] Saw', 2],
    ['tells namesakes apart by their line', '- [ ] Saw\n- [ ] Saw', '- [x] Saw\n- [ ] Saw', 1],
    ['never flips', '- [X] Saw', '- [X] Saw', 1],
    ['fills an empty box', '- [] Saw', '- [x] Saw', 1],
  ])('%s', async (_, before, after, line) => {
    const root = scratch({ [TASKS]: before });
    expect(must(await tick(root))).toMatchObject({ file: 'tasks.md', line, isDone: true });
    expect(read(join(root, TASKS))).toBe(after);
  });

  it.each([
    ['task-not-found', '- [ ] Sawn', {}],
    ['task-ambiguous', '\n- [ ] Saw\n- [ ] Saw', {}],
    ['task-is-link', '- [ ](a.md)', { text: '(a.md)' }],
    ['task-file-untracked', '- [ ] Saw', { file: 'notes.md' }],
    ['task-file-untracked', '- [ ] Saw', { file: '../d/tasks.md' }],
    ['change-file-conflicted', '- [ ] Saw\n<<<<<<< HEAD\n', {}],
    ['invalid-request', '- [ ] Saw', { isDone: 'yes' }],
  ])('refuses with %s, and changes nothing', async (code, text, request) => {
    const files = {
      [TASKS]: text,
      'openspec/changes/c/notes.md': text,
      'openspec/changes/d/tasks.md': text,
    };
    const root = scratch(files);
    expect(errorOf(await tick(root, request)).code).toBe(code);
    for (const path of Object.keys(files)) expect(read(join(root, path))).toBe(text);
  });

  it('takes an absolute path, also through a link to the project', async () => {
    const link = join(scratch(), 'link');
    symlinkSync(scratch({ [TASKS]: '- [ ] Saw' }), link);
    expect(codeOf(await tick(link, { file: join(link, TASKS) }))).toBe('ok');
  });

  it('leaves an archived change alone', async () => {
    const root = scratch({ 'openspec/changes/archive/c/tasks.md': '- [ ] Saw' });
    const request = { file: 'tasks.md', line: 1, text: 'Saw', isDone: true };
    expect(codeOf(await setTaskDone(root, 'archive/c', request))).toBe('change-not-found');
  });

  it('loses no tick among processes', async () => {
    await expect(tickRace(4)).resolves.toContain('all 4');
  });
});
