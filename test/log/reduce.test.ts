import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DISPLAY_LANES, historyOf, parseEventLog, reduceLog, renderStatusJson } from 'worklanes';
import { errorOf, logOf, move, must, note, timeAt, vectors } from '../support/index.js';

function parseMeta(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

describe('status.json version 1', () => {
  it.each(vectors('reduce'))(
    '$name',
    ({ log, meta, expected: { status_json, error, line, salvaged, diagnostic } }) => {
      if (diagnostic)
        return expect(must(parseEventLog(log)).diagnostics).toMatchObject([{ code: diagnostic }]);
      const render = (rows) => renderStatusJson(rows, { meta: parseMeta(meta), version: 1 });
      const result = parseEventLog(log ?? '').andThen(render);
      if (!error) return expect(must(result)).toBe(status_json);
      expect(errorOf(result)).toMatchObject({ code: error, ...(line && { line }) });
      if (salvaged) expect(must(render(errorOf(result).salvaged))).toBe(salvaged.status_json);
    },
  );
});

describe('the causal rules', () => {
  const pick = (entries, keys) =>
    Object.fromEntries(
      Object.entries(entries).map(([id, entry]) => [
        id,
        Object.fromEntries(Object.entries(entry).filter(([key]) => keys.includes(key))),
      ]),
    );
  const SLOTS = [
    'lane',
    'actor',
    'last_event_id',
    'force_count',
    'agent',
    'shell_pid',
    'shell_pid_created_at',
    'review_result',
    'subtasks',
  ];

  it.each(vectors('causal'))('$name', ({ log, expected }) => {
    const parsed = parseEventLog(log);
    if (expected.diagnostic)
      return expect(must(parsed).diagnostics).toMatchObject([{ code: expected.diagnostic }]);
    if (expected.error)
      return expect(errorOf(parsed)).toMatchObject({ code: expected.error, line: expected.line });
    const status = JSON.parse(must(renderStatusJson(must(parsed), { version: 2 })));
    expect(status.schema_version).toBe(2);
    expect({
      work_packages: pick(status.work_packages, SLOTS),
      set_aside: reduceLog(must(parsed)).setAside.map(({ eventId, reason }) => ({
        event_id: eventId,
        reason,
      })),
      event_count: status.event_count,
      last_event_id: status.last_event_id,
      cli_keys:
        expected.cli_keys &&
        pick(status.work_packages, [
          'cancellation_reason',
          'reason_source',
          'implementer_of_record',
        ]),
    }).toEqual(expected);
  });
});

describe('any log', () => {
  const lane = fc.constantFrom(...DISPLAY_LANES, 'approved', 'in_review');
  const row = fc.record({
    wp: fc.constantFrom('WP01', 'WP02'),
    from: lane,
    to: lane,
    second: fc.nat(6),
    force: fc.boolean(),
    actor: fc.constantFrom('ann', 'migration:backfill'),
    isNote: fc.boolean(),
  });
  const rows = fc.array(row, { maxLength: 25, size: 'max' }).map((drafts) =>
    drafts.map(({ wp, from, to, second, force, actor, isNote }, index) =>
      isNote && force
        ? note(index, wp, { note: to, release_runtime_claim: true }, { at: timeAt(second) })
        : move(index, wp, from, to, {
            at: timeAt(second),
            force,
            actor,
            policy_metadata: { agent: `agent-${index}` },
          }),
    ),
  );
  const jumbled = rows.chain((all) =>
    fc.tuple(
      fc.constant(all),
      fc
        .subarray(all)
        .chain((repeats) =>
          fc.shuffledSubarray([...all, ...repeats], { minLength: all.length + repeats.length }),
        ),
    ),
  );

  it.each(['causal', 'chronological'])(
    'reads the same with lines shuffled or repeated, under %s rules',
    (rules) => {
      fc.assert(
        fc.property(jumbled, ([original, changed]) => {
          expect(reduceLog(logOf(changed), { rules }).workPackages).toEqual(
            reduceLog(logOf(original), { rules }).workPackages,
          );
        }),
      );
    },
  );

  it('has a history that ends in the lane of the snapshot', () => {
    fc.assert(
      fc.property(rows, (all) => {
        const log = logOf(all);
        for (const { id, lane: current } of reduceLog(log).workPackages) {
          const applied = historyOf(log, id).filter(
            (entry) => entry.row.kind === 'transition' && !entry.setAside,
          );
          expect(applied.at(-1)?.row.to ?? 'uninitialized').toBe(current);
        }
      }),
    );
  });

  it('is plain data', () => {
    fc.assert(
      fc.property(rows, (all) => {
        const log = logOf(all);
        expect(reduceLog(JSON.parse(JSON.stringify(log)))).toEqual(reduceLog(log));
      }),
    );
  });
});

it('interleaves annotations in a history, and marks what was set aside', () => {
  const log = logOf([
    move(3, 'WP01', 'claimed', 'in_progress'),
    note(2, 'WP01', { note: 'hi' }),
    move(1, 'WP01', 'genesis', 'planned'),
    move(4, 'WP02', 'genesis', 'planned'),
  ]);
  expect(historyOf(log, 'WP01').map(({ row, setAside }) => [row.line, setAside])).toEqual([
    [3, null],
    [2, null],
    [1, 'stale-from-lane'],
  ]);
  expect(historyOf(log, 'WP01', { rules: 'chronological' }).at(-1).setAside).toBeNull();
  expect(historyOf(log, 'WP09')).toEqual([]);
});

describe('the history of each work package in turn', () => {
  const ids = Array.from({ length: 200 }, (_, index) => `WP${index}`);
  const seeded = () => logOf(ids.map((id, index) => move(index, id, 'genesis', 'planned')));

  it('looks at each row a bounded number of times', () => {
    const log = seeded();
    let looks = 0;
    const transitions = new Proxy(log.transitions, {
      get: (rows, key) => (looks++, Reflect.get(rows, key)),
    });
    const counted = { ...log, transitions };
    expect(ids.flatMap((id) => historyOf(counted, id))).toHaveLength(ids.length);
    expect(looks).toBeLessThan(10 * ids.length);
  });

  it('sees a row that was pushed since', () => {
    const log = seeded();
    historyOf(log, 'WP1');
    log.transitions.push(...logOf([move(300, 'WP1', 'planned', 'claimed')]).transitions);
    expect(historyOf(log, 'WP1')).toHaveLength(2);
  });
});
