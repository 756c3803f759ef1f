import { err, ok } from 'neverthrow';
import { describe, expect, it } from 'vitest';
import { shouldCommit } from '../../src/write/commit-policy.js';
import { actionOf, commitSubject } from '../../src/write/subject.js';
import { logOf, move, note } from '../support/index.js';

describe('whether a write commits', () => {
  const ASK = 'commit-choice-required';
  const ask = ({ branches = ['topic'], ...facts }) =>
    shouldCommit({
      isCoordinated: false,
      checkouts: branches.map((branch, index) => ({ path: `/checkout-${index}`, branch })),
      remoteDefaults: ['trunk'],
      config: ok({}),
      ...facts,
    });
  const decide = (facts) =>
    ask(facts).match(
      (commits) => commits,
      ({ code }) => code,
    );

  it("is the caller's choice, even on a protected branch", () => {
    expect([true, false].map((choice) => decide({ choice, branches: ['main'] }))).toEqual([
      true,
      false,
    ]);
  });

  it('cannot be declined in a coordinated mission', () => {
    expect(
      [false, true, undefined].map((choice) => decide({ choice, isCoordinated: true })),
    ).toEqual(['commit-required', true, true]);
  });

  it('must be said when the settings cannot be read', () => {
    expect(decide({ config: err({ code: 'invalid-yaml', message: 'Broken.' }) })).toBe(ASK);
  });

  it.each([
    [{ auto_commit: 'false' }, ASK],
    [{ auto_commit: 'No' }, ASK],
    [{ agents: { auto_commit: 'off' } }, ASK],
    [{ agents: { auto_commit: 'true' }, auto_commit: 'false' }, true],
    [{ auto_commit: 'now' }, true],
    [{ auto_commit: 'handoff' }, true],
    [{ auto_commit: ['off'] }, true],
  ])('follows the settings %j: %s', (settings, expected) => {
    expect(decide({ config: ok(settings) })).toBe(expected);
  });

  it.each(['main', 'master', 'trunk', null])('must be said when a checkout is on %s', (branch) => {
    expect(ask({ branches: ['topic', branch] }).error).toMatchObject({
      code: ASK,
      message: expect.stringContaining('/checkout-1'),
    });
  });

  it.each([[['release']], ['release']])('takes %j in place of the usual branches', (listed) => {
    const config = ok({ protection: { protected_branches: listed } });
    expect(['release', 'main'].map((name) => decide({ config, branches: [name] }))).toEqual([
      ASK,
      true,
    ]);
  });
});

describe("a commit's subject", () => {
  const [claim, start] = [
    move(1, 'WP01', 'planned', 'claimed'),
    move(2, 'WP01', 'claimed', 'in_progress'),
  ];

  it.each([
    [
      'move WP01 to in_progress',
      [move(0, 'WP01', 'genesis', 'planned'), claim, start, note(3, 'WP01', { note: 'Hi.' })],
    ],
    ['move 2 work packages to claimed', [claim, move(2, 'WP02', 'planned', 'claimed')]],
    ['move WP01 to claimed', [claim]],
    ['annotate WP02', [note(1, 'WP02', { note: 'Hi.' })]],
  ])('says what the rows do: %s', (action, rows) => {
    expect(actionOf(logOf(rows))).toBe(action);
  });

  it('has no bracket or control character of its parts, and no loose end', () => {
    expect(commitSubject('a(b)c\nd-', 'annotate WP01. -')).toBe('chore(a b c d): annotate WP01');
  });

  it('fits 71 characters, of which the action gets 48', () => {
    expect(commitSubject('s'.repeat(99), 'a'.repeat(99))).toBe(
      `chore(${'s'.repeat(14)}): ${'a'.repeat(48)}`,
    );
  });

  it('does not end in half a character', () => {
    expect(commitSubject('s', `${'a'.repeat(47)}😀`)).toBe(`chore(s): ${'a'.repeat(47)}`);
  });
});
