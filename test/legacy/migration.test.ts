import fc from 'fast-check';
import { afterEach, describe, expect, it } from 'vitest';
import { LANES } from 'worklanes';
import { assemble, exercise } from '../../examples/migration/application.js';
import { logText, missionOf, move } from '../support/index.js';
import { consumerSuite } from '../support/consumer-suite.js';

describe.each([0, 1, 2, 3, 4])('with %i slices migrated', (stage) => {
  // The next slice runs in shadow, and must agree with the code that it is to replace.
  const mismatches = [];
  const modeOf = (slice) => (slice <= stage ? 'new' : slice === stage + 1 ? 'shadow' : 'old');
  consumerSuite(assemble(modeOf, (...mismatch) => mismatches.push(mismatch)));
  afterEach(() => expect(mismatches.splice(0)).toEqual([]));
});

it('agrees in shadow on generated missions', () => {
  const lane = fc.constantFrom(...LANES);
  const wp = fc.record({
    lanes: fc.array(lane, { maxLength: 4 }),
    agent: fc.constantFrom('claude', 'codex:large', 'codex:', '{tool: x}', "''"),
    force: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(wp, { maxLength: 5 }), (wps) => {
      const rows = wps.flatMap(({ lanes, force }, index) =>
        lanes.map((to, step) =>
          move(index * 9 + step, `WP0${index}`, lanes[step - 1] ?? 'genesis', to, { force }),
        ),
      );
      const files = wps.map(({ agent }, index) => [
        `tasks/WP0${index}.md`,
        `---\nwork_package_id: WP0${index}\nagent: ${JSON.stringify(agent)}\n---\n`.replace(
          '"{tool: x}"',
          '{tool: x}',
        ),
      ]);
      const mismatches = [];
      const app = assemble(
        () => 'shadow',
        (...mismatch) => mismatches.push(mismatch),
      );
      expect(
        exercise(
          app,
          missionOf([], { ...Object.fromEntries(files), 'status.events.jsonl': logText(rows) }),
          logText(rows),
        ),
      ).toBeGreaterThan(2);
      expect(mismatches).toEqual([]);
    }),
  );
});
