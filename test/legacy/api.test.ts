import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkTransition, LANES, wpStateFor } from 'worklanes';
import * as legacy from 'worklanes/legacy';
import { camelKeys, codeOf, logText, move, note, vectorFile, vectors } from '../support/index.js';
import { transitionCases } from '../support/transition-vectors.js';

describe('the string API', () => {
  it('matches every transition vector', () => {
    expect(
      transitionCases.filter(
        ({ from, to, context, code }) =>
          (legacy.validateTransition(from, to, context).code ?? 'ok') !== code,
      ),
    ).toEqual([]);
    expect(legacy.validateTransition('doing', 'blocked')).toEqual({
      ok: true,
      code: null,
      message: null,
    });
  });

  const text = fc.constantFrom('', ' ', 'a', 'approved');
  const review = fc.record({ reviewer: text, verdict: text, reference: text });
  const context = fc.record(
    {
      actor: fc.option(text),
      workspace_context: text,
      reason: text,
      review_ref: fc.option(text),
      subtasks_complete: fc.boolean(),
      implementation_evidence_present: fc.boolean(),
      force: fc.boolean(),
      review_result: fc.option(
        fc.oneof(
          review,
          review.map((result) => ({ ...result, feedback_path: 'f.md' })),
        ),
      ),
      evidence: fc.option(
        fc.record({
          review,
          repos: fc.constant([{ repo: 'r', branch: 'b', commit: 'c', files_touched: ['f'] }]),
        }),
      ),
    },
    { requiredKeys: [] },
  );
  const name = fc.constantFrom(...LANES, 'in_review', 'Doing', 'nope');

  it('agrees with the typed API on any move, and converts contexts both ways', () => {
    fc.assert(
      fc.property(name, name, context, (from, to, given) => {
        const typed = checkTransition(from, to, camelKeys(given));
        expect(legacy.validateTransition(from, to, given)).toEqual({
          ok: typed.isOk(),
          code: typed.error?.code ?? null,
          message: typed.error?.message ?? null,
        });
        expect(codeOf(checkTransition(from, to, legacy.toContext(given)))).toBe(codeOf(typed));
        expect(legacy.fromContext(legacy.toContext(given))).toEqual(
          Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)),
        );
      }),
      { numRuns: 2000 },
    );
  });

  it('knows the lanes', () => {
    const { lanes, resolve } = vectorFile('lanes');
    for (const [input, lane] of resolve) expect(legacy.resolveLaneAlias(input)).toBe(lane);
    for (const { lane, targets } of lanes) {
      expect(camelKeys(legacy.laneProperties(lane))).toEqual(wpStateFor(lane));
      expect(legacy.toState(legacy.fromState(wpStateFor(lane)))).toBe(wpStateFor(lane));
      expect(legacy.allowedLanes(lane)).toEqual(targets);
    }
    expect([
      legacy.laneProperties('nope'),
      legacy.allowedLanes('nope'),
      legacy.toLane('doing'),
    ]).toEqual([null, [], 'in_progress']);
  });

  it('looks lanes up in a log, and throws rather than read a damaged one', () => {
    const log = logText([move(1, 'WP01', 'genesis', 'planned'), note(2, 'WP02', { note: '' })]);
    expect(legacy.getAllWpLanes(log)).toEqual({ WP01: 'planned' });
    expect(['WP01', 'WP02', 'constructor'].map((id) => legacy.getWpLane(log, id))).toEqual([
      'planned',
      'uninitialized',
      'uninitialized',
    ]);
    expect(() => legacy.getWpLane(`${log}{`, 'WP01')).toThrow(
      expect.objectContaining({ code: 'invalid-json' }),
    );
  });

  it('resolves agents and roles', () => {
    for (const { frontmatter, expected } of vectors('agent-assignment').filter(
      (vector) => !vector.expected.error,
    )) {
      expect(legacy.resolvedAgent(frontmatter)).toEqual(expected);
      expect(legacy.fromAssignment(legacy.toAssignment(expected))).toEqual(expected);
    }
    for (const { input, expected } of vectors('roles')) {
      expect([legacy.normalizeRole(input), legacy.isKnownRole(input)]).toEqual([
        expected.value ?? null,
        expected.known ?? false,
      ]);
    }
    expect(() => legacy.toRole('')).toThrow('not empty');
  });

  it('counts the calls that remain', () => {
    const seen = [];
    const { api, counts } = legacy.observeLegacy((called) => seen.push(called));
    expect([
      api.resolveLaneAlias('doing'),
      api.resolveLaneAlias('done'),
      api.isKnownRole('x'),
    ]).toEqual(['in_progress', 'done', false]);
    expect([counts, seen.length]).toEqual([{ resolveLaneAlias: 2, isKnownRole: 1 }, 3]);
    expect(legacy.observeLegacy().counts).toEqual({});
  });
});
