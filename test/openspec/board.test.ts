import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { advanceChange, answerChange, escalateChange, readOpenSpecBoard } from 'worklanes/node';
import {
  COLUMN_ACTIONS,
  columnOf,
  countTasks,
  parseQuestion,
  Phase,
  phaseAfter,
  phaseSchema,
} from 'worklanes/openspec';
import {
  codeOf,
  codesOf,
  copyCase,
  must,
  overridden,
  read,
  scratch,
  under,
  vectorFile,
} from '../support/index.js';

const CHANGE = 'openspec/changes/c';
const projectWith = (files) => scratch({ [CHANGE]: null, ...files });
const changeIn = async (root) => must(await readOpenSpecBoard(root)).changes[0];
const checkboxes = vectorFile('task-checkboxes');
const columns = vectorFile('phase-columns');

describe('checkboxes', () => {
  it.each(checkboxes.cases)('$name', (vector) => {
    expect(countTasks(vector.input)).toEqual(vector['openspec-1.13']);
  });

  it.each(checkboxes.trees)('$name', async (vector) => {
    expect((await changeIn(projectWith(vector.files))).tasks).toEqual(vector['openspec-1.13']);
  });

  it.each(['openspec-indented', 'openspec-odd-marker'])('%s', async (name) => {
    expect((await changeIn(copyCase(name))).tasks).toEqual({ total: 3, completed: 1 });
  });
});

describe('the board', () => {
  const CARD_ACTIONS = {
    todo: ['start'],
    'in-progress': [],
    done: ['merge', 'archive', 'discard'],
  };

  it.each(columns.cases)('$name', async ({ name, files, expected: recorded }) => {
    const { phase, priorPhase, escalatedAt, question, tasks, worktreeTasks, column } = overridden(
      'phase-columns',
      name,
      recorded,
    );

    const change = await changeIn(projectWith(files));
    expect(change).toMatchObject({
      phase,
      priorPhase,
      escalatedAt,
      tasks,
      worktreeTasks,
      column,
      actions: CARD_ACTIONS[column],
    });
    expect(change.question?.question ?? null).toBe(question);
  });

  it.each(columns.jobActions)('places $tasks by its checkboxes', ({ tasks, expected }) => {
    expect(columnOf({ phase: null, tasks, worktreeTasks: null })).toBe(expected.column);
  });

  it.each(columns.needsHumanFiles)('reads the question file $name', ({ input, expected }) => {
    expect(must(parseQuestion(input))).toEqual(expected);
  });

  it('shows a proposed change with a worktree as in progress, and does not offer to start it', async () => {
    const root = projectWith({
      [`${CHANGE}/.openspec.yaml`]: 'schema: spec-driven\nphase: proposed',
      [`.worktrees/c/${CHANGE}/tasks.md`]: '- [x] Saw\n- [ ] Sand',
    });
    expect(await changeIn(root)).toMatchObject({
      column: 'in-progress',
      actions: [],
      diagnostics: [],
    });
  });

  it('lists archived changes, and reports what is wrong without hiding anything', async () => {
    const { changes, diagnostics } = must(
      await readOpenSpecBoard(
        scratch({
          'openspec/config.yaml': '[',
          'openspec/schemas/broken/schema.yaml': 'artifacts: 1',
          ...under('openspec/changes', {
            'a/.openspec.yaml': 'schema: spec-driven\nphase: done',
            'a/tasks.md': '- [x] one\n- [ ] two\n',
            'b/.openspec.yaml': 'schema: spec-driven\nphase: Coded',
            'c/tasks.md': Buffer.from([0xe9]),
            'cr/tasks.md': '- [ ] one\r- [ ] two\r',
            'archive/2026-01-02-d': null,
            'archive/e': null,
          }),
        }),
      ),
    );
    expect(codesOf(diagnostics)).toEqual(['metadata-invalid']);
    expect(
      changes.map((change) => [
        change.id,
        change.column,
        change.archivedOn,
        change.completionPercent,
        ...codesOf(change.diagnostics),
      ]),
    ).toEqual([
      ['a', 'done', null, 50, 'phase-contradicts-tasks'],
      ['b', 'todo', null, 0, 'phase-unknown'],
      ['c', 'todo', null, 0, 'file-not-utf8'],
      ['cr', 'todo', null, 0, 'tasks-line-ends'],
      ['d', null, '2026-01-02', 0],
      ['e', null, null, 0],
    ]);
    expect(COLUMN_ACTIONS.todo).toContain('new-change');
    expect(codeOf(await readOpenSpecBoard(scratch()))).toBe('folder-not-found');
  });
});

describe('moves', () => {
  it.each([
    [null, 'coded', 'needs-human', 'not-escalated'],
    ['coded', 'reviewed', 'needs-human', 'not-escalated'],
    ['reviewed', 'done', 'needs-human', 'not-escalated'],
    ['odd', 'phase-unknown', 'phase-unknown', 'phase-unknown'],
    ['done', 'illegal-phase-move', 'illegal-phase-move', 'not-escalated'],
    ['needs-human', 'illegal-phase-move', 'already-escalated', 'coded'],
  ])('from %s', (phase, ...outcomes) => {
    expect(
      ['advance', 'escalate', 'answer'].map((operation) =>
        phaseAfter({ phase }, operation).match(
          (to) => to,
          ({ code }) => code,
        ),
      ),
    ).toEqual(outcomes);
  });

  it('returns to proposed where the change had not started', () => {
    expect(
      must(
        phaseAfter(
          { phase: Phase.NeedsHuman, priorPhase: phaseSchema.parse('proposed') },
          'answer',
        ),
      ),
    ).toBe(Phase.Proposed);
  });
});

describe('writes', () => {
  const metadataOf = (root) => read(join(root, CHANGE, '.openspec.yaml'));

  it('keep other keys, comments and line ends through the whole loop', async () => {
    const original =
      '\uFEFFphase: "coded"  # mine\r\n# Header\r\nschema: spec-driven\r\nnested:\r\n  phase: other\r\ncreated: 2026-01-02';
    const root = projectWith({ [`${CHANGE}/.openspec.yaml`]: original });
    expect(must(await advanceChange(root, 'c'))).toBe('reviewed');
    must(
      await escalateChange(root, 'c', { question: 'Oak or pine?\nOr ash?', context: 'Outdoors.' }),
    );
    expect(await changeIn(root)).toMatchObject({
      priorPhase: 'reviewed',
      escalatedAt: expect.any(String),
      question: { question: 'Oak or pine?', context: 'Or ash?\n\nOutdoors.' },
    });
    expect(must(await answerChange(root, 'c', { answer: 'Oak.' }))).toBe('coded');
    expect(metadataOf(root)).toBe(`${original.replace('"coded"', 'coded')}\r\n`);
  });

  it("add the project's schema, and advance once when asked twice", async () => {
    const root = projectWith({ 'openspec/config.yaml': 'schema: split' });
    const results = await Promise.all(
      [1, 2].map(() => advanceChange(root, 'c', { to: Phase.Coded })),
    );
    expect(results.map(codeOf).sort()).toEqual(['ok', 'ok']);
    expect(codeOf(await advanceChange(root, 'c', { to: Phase.Done }))).toBe('illegal-phase-move');
    expect(metadataOf(root)).toBe('schema: split\nphase: coded\n');
  });

  it.each([
    ['- [ ] Saw', 'proposed'],
    ['- [x] Saw\n- [ ] Sand', 'coded'],
  ])('let a change with no phase and %j ask, and return it to %s', async (tasks, phase) => {
    const root = projectWith({ [`${CHANGE}/tasks.md`]: tasks });
    expect(must(await escalateChange(root, 'c', { question: 'Oak?' }))).toBe('needs-human');
    expect(must(await answerChange(root, 'c', { answer: 'Oak.' }))).toBe(phase);
  });

  it.each([
    ['the same answer', 'Oak.', { answer: ' Oak.' }, '## Answer\n\nOak.'],
    ['no answer', 'Oak.', undefined, '## Answer\n\nOak.'],
    [
      'another answer',
      'Oak.',
      { answer: 'Ash.' },
      '## Earlier answer\n\nOak.\n\n## Answer\n\nAsh.',
    ],
    ['an answer, under an empty heading', '', { answer: 'Ash.' }, '## Answer\n\nAsh.'],
  ])('leave one answer in a file that was edited, given %s', async (_, typed, request, kept) => {
    const file = `${CHANGE}/needs-human.md`;
    const root = projectWith({
      [`${CHANGE}/.openspec.yaml`]: 'phase: needs-human\n',
      [file]: `# Which?\n\n## Answer\n\n${typed}\n\n---\nanswered: false\n`,
    });
    expect(must(await answerChange(root, 'c', request))).toBe('coded');
    expect(read(join(root, file))).toBe(`# Which?\n\n${kept}\n\n---\nanswered: true\n`);
  });

  it('take a question that was only marked as answered', async () => {
    const files = {
      '.openspec.yaml': 'phase: needs-human\n',
      'needs-human.md': '# Go?\n---\nanswered: false',
    };
    expect(codeOf(await answerChange(projectWith(under(CHANGE, files)), 'c'))).toBe('answer-empty');
    files['needs-human.md'] = '# Go?\n---\nanswered: true';
    expect(must(await answerChange(projectWith(under(CHANGE, files)), 'c'))).toBe('coded');
  });

  it('keep any question and answer as text', async () => {
    const text = fc
      .string({
        unit: fc.constantFrom('\n', '## Answer\n', '\\', '---\n', 'answered: true', 'x', ' ', '$&'),
      })
      .filter((value) => value.trim() !== '');
    const root = projectWith({ [`${CHANGE}/.openspec.yaml`]: 'phase: coded\n' });
    await fc.assert(
      fc.asyncProperty(text, text, async (context, answer) => {
        must(await escalateChange(root, 'c', { question: 'Why?', context }));
        expect((await changeIn(root)).question).toEqual({
          question: 'Why?',
          context: context.trim(),
          answer: null,
          answered: false,
        });
        must(await answerChange(root, 'c', { answer }));
        expect(must(parseQuestion(read(join(root, CHANGE, 'needs-human.md'))))).toEqual({
          question: 'Why?',
          context: context.trim(),
          answer: answer.trim(),
          answered: true,
        });
      }),
      { numRuns: 40 },
    );
  });

  it.each([
    ['change-id-invalid', 'phase: coded', (root) => advanceChange(root, '..')],
    ['change-not-found', 'phase: coded', (root) => advanceChange(root, 'd')],
    ['question-empty', 'phase: coded', (root) => escalateChange(root, 'c', { question: ' ' })],
    ['answer-empty', 'phase: coded', (root) => answerChange(root, 'c', { answer: ' ' })],
    [
      'question-file-missing',
      'phase: needs-human',
      (root) => answerChange(root, 'c', { answer: 'Oak.' }),
    ],
    ['phase-reserved', 'phase: verified', (root) => advanceChange(root, 'c')],
    ['metadata-invalid', 'phase: [', (root) => advanceChange(root, 'c')],
    [
      'metadata-invalid',
      '{phase: coded}',
      (root) => escalateChange(root, 'c', { question: 'Why?' }),
    ],
  ])('refuse with %s, and change nothing', async (code, metadata, write) => {
    const root = projectWith({ [`${CHANGE}/.openspec.yaml`]: metadata });
    expect(codeOf(await write(root))).toBe(code);
    expect(metadataOf(root)).toBe(metadata);
  });
});
