import fc from 'fast-check';
import { expect, it } from 'vitest';
import { boardOf, DISPLAY_LANES } from 'worklanes';
import { idsOf } from '../support/index.js';
import { play, verdict } from '../support/play.js';

const WPS = [
  { id: 'WP01', subtasks: ['T001'] },
  { id: 'WP02', subtasks: ['T001'] },
  { id: 'WP03', subtasks: ['T001'], deps: ['WP01'] },
];
const IDS = idsOf(WPS);
const SHAPES = [
  { sharers: [] },
  { sharers: ['WP01', 'WP02'], lanes: { 'lane-a': ['WP01', 'WP02'], 'lane-b': ['WP03'] } },
  { sharers: IDS, meta: { topology: 'single_branch' }, version: '4.0.0' },
];
const SPELLINGS = [(name) => name, (name) => `${name}:big:coder:implementer`, (tool) => ({ tool })];

const WRITES = {
  start: (world, actor, id) => world.start(actor, id),
  tick: (world, actor, id) => world.annotate(actor, { subtasks: { T001: 'done' } }, id),
  submit: (world, actor, id) => world.submit(actor, id, ['T001']),
  review: (world, actor, id) => world.review(actor, id),
  approve: (world, actor, id) => world.approve(actor, id),
  reject: (world, actor, id) => world.reject(actor.tool ?? actor, id),
  merge: (world, _, id) => world.write('mark-merged', undefined, undefined, { wpIds: [id] }),
  release: (world, _, id, { claim }) => world.release(id, claim),
  move: (world, actor, id, { to, word }) =>
    world.move(actor, to, id, {
      ...verdict(word),
      reason: 'So.',
      reviewRef: 'PR 7',
      implementationEvidencePresent: true,
      evidence: word === 'approved' ? { review: verdict(word).reviewResult } : undefined,
    }),
};

const request = fc.record({
  write: fc.constantFrom(...Object.keys(WRITES), 'start', 'submit', 'move', 'move', 'move'),
  agent: fc.constantFrom('ann', 'bob'),
  spell: fc.constantFrom(...SPELLINGS),
  id: fc.constantFrom(...IDS),
  to: fc.constantFrom(...DISPLAY_LANES.filter((lane) => lane !== 'canceled'), 'in_progress'),
  word: fc.constantFrom('approved', 'changes_requested'),
  claimAge: fc.nat(2),
});

const isAtWork = (lane) => lane === 'claimed' || lane === 'in_progress';

/** Who has been told that a work package is theirs, worked out from the answers alone. */
function nextTurn({ holder, implementer }, { write, agent }, from, to) {
  if (write === 'start' || (to === 'claimed' && from !== to))
    return { holder: agent, implementer: agent };
  if (from === to || to === 'blocked') return { holder, implementer };
  if (to === 'in_review') return { holder: agent, implementer };
  if (to === 'in_progress') return { holder: implementer, implementer };
  if (to === 'planned') return { holder: null, implementer: null };
  const isSubmission = from === 'in_progress' && to === 'for_review';
  return { holder: null, implementer: isSubmission ? agent : implementer };
}

function needsHolder({ write, word }, from, to) {
  if (write !== 'move') return ['start', 'tick', 'submit', 'review', 'approve'].includes(write);
  const isRejection = from === 'in_review' && word === 'changes_requested';
  return from !== 'blocked' && to !== 'blocked' && !isRejection;
}

it('keeps one holder, the order of dependencies and one agent to a workspace, whatever is asked', () => {
  const seen = new Set();
  const run = ({ sharers, ...options }, requests) => {
    const world = play(WPS, options);
    const turns = Object.fromEntries(IDS.map((id) => [id, { holder: null, implementer: null }]));
    const claims = Object.fromEntries(IDS.map((id) => [id, []]));
    for (const asked of requests) {
      const { write, agent, spell, id, claimAge } = asked;
      const [before, dependency] = [world.wp(id), world.wp('WP01')];
      const claim = claims[id].at(-1 - claimAge) ?? 'none';
      if (WRITES[write](world, spell(agent), id, { ...asked, claim }) !== 'ok') continue;

      const mission = world.mission();
      const wp = mission.workPackages[IDS.indexOf(id)];
      const [from, to] = [before.lane, wp.lane];
      seen.add(`${from} ${to}`);
      if (needsHolder(asked, from, to)) expect(turns[id].holder ?? agent).toBe(agent);
      if (write === 'release') expect(claim).toBe(before.claim.eventId);
      turns[id] = nextTurn(turns[id], asked, from, to);
      expect(wp.claim?.holder.split(':')[0] ?? null).toBe(turns[id].holder);
      if (wp.claim && claims[id].at(-1) !== wp.claim.eventId) claims[id].push(wp.claim.eventId);

      if (id === 'WP03' && isAtWork(to) && from !== to)
        expect(dependency.state.isMergeReady).toBe(true);
      const atWork = mission.workPackages.filter(
        (one) => sharers.includes(one.id) && isAtWork(one.lane),
      );
      expect(new Set(atWork.map((one) => turns[one.id].holder ?? one.id)).size).toBeLessThan(2);
      const claimable = IDS.filter((wpId) =>
        world.plan({ kind: 'move', to: 'claimed', wpId, actor: 'new' }).isOk(),
      );
      expect(idsOf(boardOf(mission).ready)).toEqual(claimable);
    }
  };
  fc.assert(
    fc.property(
      fc.constantFrom(...SHAPES),
      fc.array(request, { minLength: 60, maxLength: 60 }),
      run,
    ),
    { seed: 23, numRuns: 120 },
  );
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'blocked in_progress',
      'in_review in_progress',
      'in_review for_review',
      'approved done',
    ]),
  );
});
