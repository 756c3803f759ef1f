import { eventId } from '../../scripts/support/rows.js';

const refused =
  (error, extra = {}) =>
  () => ({ error, ...extra });
const withFields = (fields) => () => ({ fields });
const changed = (fields) => (expected) => ({ ...expected, ...fields });
const merged = (expected, key, fields) => ({ ...expected, [key]: { ...expected[key], ...fields } });
const eachWith = (reason, values, apply) => [
  Object.keys(values).join(' '),
  reason,
  (expected, name) => apply(values[name], expected),
];
const replayed = ([setAside, fields, reason = 'stale-from-lane'], expected) => ({
  ...expected,
  set_aside: setAside.map((index) => ({ event_id: eventId(index), reason })),
  work_packages: merged(expected.work_packages, 'WP01', fields),
});
const withIssues = (expected, issues) => ({ ...expected, issues: [...expected.issues, ...issues] });
const ODD_KEY = [
  'A key that decides no lane damages no log',
  () => ({ diagnostic: 'row-key-invalid' }),
];
const inStatus = (edit) => (expected) => ({ status_json: edit(expected.status_json) });

/**
 * Where the library deliberately differs from a vector: the vectors' names, the reason, and a
 * function from the recorded result to the right one.
 */
export const OVERRIDES = {
  reduce: [
    [
      'force-string lone-surrogate',
      'A value of the wrong type is refused',
      refused('invalid-row', { line: 1 }),
    ],
    ['at-number at-not-a-time', 'A value of the wrong type is refused', refused('invalid-row')],
    [
      'actor-missing-key actor-extra-key actor-number-field actor-null missing-actor missing-execution_mode',
      ...ODD_KEY,
    ],
    [
      'evidence-without-review evidence-repo-incomplete verdict-incomplete policy-metadata-string',
      ...ODD_KEY,
    ],
    [
      'subtasks-array delta-null tracker-refs-string annotation-pid-bad annotation-subtask-bad-status',
      ...ODD_KEY,
    ],
    ['review-override-missing-key review-override-null-fields', ...ODD_KEY],
    ['nan-literal', 'NaN is not JSON', refused('invalid-json')],
    [
      'torn-last-line bad-middle-row',
      'A damaged log is an error that carries the good rows',
      (salvaged) => ({ error: 'invalid-json', line: 2, salvaged }),
    ],
    [
      'reject-to-planned-tie',
      'Any rejection wins a tie',
      inStatus((text) =>
        text
          .replace('"approved": 1', '"approved": 0')
          .replace('"planned": 0', '"planned": 1')
          .replace('"lane": "approved"', '"lane": "planned"')
          .replace(/( {6}"last_event_id": "\w+)7/, '$16')
          .replace('"verdict": "approved"', '"verdict": "changes_requested"'),
      ),
    ],
  ],
  board: [
    eachWith(
      'A work package with a file and no lane counts as not started',
      {
        '10': [1, 1, 0, 0],
        '20': [2, 2, 0, 0],
        '30': [2, 1, 0, 2.5],
        '40': [2, 1, 0, 15],
        '50': [2, 1, 0, 30],
        '60': [2, 1, 0, 35],
        '70': [2, 1, 0, 40],
        '80': [2, 1, 50, 50],
        '90': [2, 1, 0, 0],
        '100': [2, 1, 0, 0],
        '101': [2, 2, 0, 0],
        '102': [2, 1, 0, 2.5],
        '103': [2, 1, 0, 15],
        '104': [2, 1, 0, 30],
        '105': [2, 1, 0, 35],
        '106': [2, 1, 0, 40],
        '107': [2, 1, 50, 50],
        '108': [2, 1, 0, 0],
        '109': [2, 1, 0, 0],
        '110': [2, 2, 0, 0],
        '120': [6, 4, 16.7, 30],
        '124': [3, 3, 0, 0],
        '133': [3, 2, 0, 10],
        '148': [6, 4, 16.7, 30],
        '151': [5, 1, 0, 44],
        '156': [3, 2, 0, 26.7],
      },
      ([total_wps, planned_count, done_percentage, weighted_percentage], expected) =>
        merged(expected, 'kanban', {
          total_wps,
          planned_count,
          done_percentage,
          weighted_percentage,
        }),
    ),
    eachWith(
      'An approved dependency is enough',
      { '61': 'WP02', '117': 'WP03 WP04', '137': 'WP04' },
      (ids, expected) => merged(expected, 'kanban', { ready: ids.split(' ') }),
    ),
    ['41 121', 'Nothing can be implemented before the review', changed({ override: 'review' })],
    ['51 81 91 101 111 112', 'Nothing can be implemented', changed({ override: 'blocked' })],
    ['69 115', 'Canceled work is left out', changed({ override: 'accept' })],
    ['79 97', 'Canceled work is left out', changed({ override: 'done' })],
    [
      '9 69 79 96 97 99 115',
      'Canceled work is left out',
      (expected) => merged(expected, 'advance', { review: true }),
    ],
    [
      '10 50 70 80 100 104 106 107 109 110',
      'A work package with no lane is not implemented',
      (expected) => merged(expected, 'advance', { implement: false }),
    ],
    [
      '19 29 39 49 59 89 99 109',
      "A canceled work package's dependencies do not matter",
      changed({ dependency_gate: 'pass' }),
    ],
  ],
  arbiter: [
    [
      'rejected-from-in-review file-order-differs',
      "A rejection from in_review counts too, and the order is the replay's",
      () => ['claimed', 'for_review', 'approved'].map((to) => ['planned', to, true]),
    ],
  ],
  recovery: [
    [
      '4',
      'Without commits nothing shows that work has started',
      (cases) =>
        cases.map((entry) =>
          !entry.has_commits && entry.emits.includes('in_progress')
            ? { ...entry, emits: entry.emits.slice(0, -1) }
            : entry,
        ),
    ],
  ],
  roles: [['role-15', 'A blank name is no role', refused('role-empty')]],
  causal: [
    [
      'invalid-subtask-uninitialized invalid-profile-source-unknown invalid-profile-source-null invalid-profile-source-without-profile',
      ...ODD_KEY,
    ],
    eachWith(
      'A merge always counts',
      {
        'order-two-early-exits': [
          [20, 30, 40],
          { lane: 'done', actor: 'ann', last_event_id: eventId(50), review_result: undefined },
        ],
        'order-unpaired-exit': [[], { lane: 'done', last_event_id: eventId(20) }],
        'order-seed-entry-not-paired': [
          [20],
          { lane: 'done', actor: 'ann', last_event_id: eventId(30) },
          'superseded-seed',
        ],
        'order-self-move-is-no-entry': [[], {}],
      },
      replayed,
    ),
  ],
  'wp-parse': [
    eachWith(
      'The repeated key is named',
      { 'duplicate-key': 'title', 'nested-duplicate-key': 'tool' },
      (field, expected) => ({ ...expected, field }),
    ),
    ['id-WP1', 'An id is any non-empty text', withFields({ work_package_id: 'WP1' })],
    ['id-wp01', 'An id is any non-empty text', withFields({ work_package_id: 'wp01' })],
    ['id-WP01a', 'An id is any non-empty text', withFields({ work_package_id: 'WP01a' })],
    ['unknown-key', 'Unknown keys never refuse a file', withFields({ estimated_lines: '300' })],
    ['commit-sha256', 'SHA-256 repositories exist', withFields({ base_commit: 'ab'.repeat(32) })],
  ],
  'agent-assignment': [
    ['agent-087', 'A scalar is text as written', (expected) => ({ ...expected, model: '5' })],
  ],
  emit: [
    ['odd-wp-id', 'A new id is WP and digits', refused('invalid-wp-id')],
    ['review-other-no-role', 'Whoever took a review holds it', refused('claim-conflict')],
    [
      'start-generic-in_progress',
      'Taking work from a generic holder is recorded, so that only one agent can',
      changed({
        appended:
          '{"actor": "ann", "at": "2026-02-01T10:00:00.123456+00:00", "delta": {"agent": "ann"}, "event_id": "EVENT", "kind": "annotation", "wp_id": "WP01"}\n'.replace(
            'EVENT',
            eventId(900_000),
          ),
        status_json: null,
      }),
    ],
    ['alias-noop', 'Typed, the alias is the same lane', refused('illegal-transition')],
    ['force-to-uninitialized', 'Force never leads to a hidden lane', refused('illegal-transition')],
    [
      'future-dated-predecessor',
      'A row is stamped after its predecessor, and a claim names its agent',
      ({ appended }) => ({
        lane: 'claimed',
        appended: namingAgent(appended).replace(
          /"at": "[^"]+"/,
          '"at": "2027-01-01T00:00:00.000001+00:00"',
        ),
      }),
    ],
    [
      'start-from-planned',
      'A claim names its agent',
      ({ lane, appended }) => ({ lane, appended: namingAgent(appended) }),
    ],
    [
      'reject',
      'A move back to planned releases the claim',
      ({ lane, appended }) => ({
        lane,
        appended: `${appended}{"actor": "ann", "at": "2026-02-01T10:00:00.123456+00:00", "delta": {"release_runtime_claim": true}, "event_id": "01K00000000000000000900000", "kind": "annotation", "wp_id": "WP01"}\n`,
      }),
    ],
    [
      'rework-for_review',
      "Spec Kitty's own validator wants a review_ref there",
      ({ lane, appended }) => ({
        lane,
        appended: appended.replace('"review_ref": null', '"review_ref": "force-override"'),
      }),
    ],
    [
      'review-start',
      'A review claim names its agent, and the reason is free text',
      ({ lane, appended }) => ({
        lane,
        appended:
          appended.replace(' via action command', '') +
          '{"actor": "ann", "at": "2026-02-01T10:00:00.123456+00:00", "delta": {"agent": "ann", "role": "reviewer"}, "event_id": "01K00000000000000000900000", "kind": "annotation", "wp_id": "WP01"}\n',
      }),
    ],
  ],
  'merge-readiness': [
    [
      'verdict-spelled-rejected',
      '"rejected" means changes_requested',
      changed({ rejection_conflict: true, board_stale_verdict: true }),
    ],
    [
      'approved-then-reopened',
      'The current lane decides',
      (expected) => ({ ...expected, evidence_gate: 'fail' }),
    ],
    [
      'rejected-then-approved',
      'Its approval is stale under the causal rules',
      (expected) => ({ ...expected, lane: 'planned', evidence_gate: 'fail' }),
    ],
  ],
  'review-artifact-parse': [
    ['duplicate-key', 'The repeated key is named', changed({ field: 'wp_id' })],
    [
      'rule-in-block-scalar',
      'A block scalar keeps its last newline, wherever it stands',
      (expected) => ({ ...expected, reproduction_command: `${expected.reproduction_command}\n` }),
    ],
  ],
  dependencies: [
    [
      'overlapping-cycles',
      'Every member of a cycle is flagged',
      (expected) => ({
        ...expected,
        cycles: [['WP01', 'WP02', 'WP03', 'WP01']],
        errors: { ...expected.errors, WP03: ['dependency-cycle'] },
      }),
    ],
    [
      'bad-format',
      'An id is any text, so these are merely unknown',
      (expected) => ({
        ...expected,
        errors: { WP01: ['unknown-dependency', 'unknown-dependency'], WP02: [] },
      }),
    ],
    [
      'three-digits',
      'Ids may be longer',
      (expected) => ({ ...expected, errors: { WP100: [], WP02: [] } }),
    ],
    [
      'repeated',
      'A repeated dependency counts once',
      (expected) => ({ ...expected, dependents: { WP01: ['WP02'], WP02: [] } }),
    ],
  ],
  'profile-parse': [
    [
      'unknown-key unknown-context-source',
      'An unknown key is a warning',
      ({ error, field }) => ({ warnings: [{ code: error, field }] }),
    ],
  ],
  'review-reject': [
    [
      'missing directory',
      'Feedback is text, not a file',
      refused('feedback-empty', { files_after: [] }),
    ],
    [
      'bom',
      'The mark is dropped',
      (expected) => ({ ...expected, artifact_text: expected.artifact_text.replace('\uFEFF', '') }),
    ],
  ],
  'lease-payloads': [
    [
      'leading-bom human-owner',
      'People save files so, and newer tools write this',
      () => ({ valid: true, phase: 'working' }),
    ],
    [
      'unknown-gate holder-key',
      'An unknown key is a warning',
      ({ code, field }) => ({ valid: true, phase: 'working', warnings: [{ code, field }] }),
    ],
  ],
  'fix-mode': [
    [
      'dangling-latest',
      'A reference that leads nowhere is an error',
      refused('review-feedback-unresolved'),
    ],
  ],
  'transition-contexts': [
    [
      'all',
      "Blank means what JavaScript's trim says",
      (codes) => ({
        ...codes,
        'actor-u0085': codes['only-actor'],
        'actor-ufeff': codes['actor-nbsp'],
      }),
    ],
  ],
  'transition-targets': [
    [
      'uninitialized',
      'Force never leads to a hidden lane',
      (codes) =>
        Object.fromEntries(
          Object.entries(codes).map(([name, code]) => [
            name,
            code === 'unknown-lane' ? code : 'illegal-transition',
          ]),
        ),
    ],
  ],
  'phase-columns': [
    eachWith(
      'A stored phase decides',
      {
        'proposed-1-of-2': 'todo',
        'proposed-2-of-2': 'todo',
        'coded-0-of-0': 'in-progress',
        'coded-0-of-2': 'in-progress',
        'coded-2-of-2': 'in-progress',
        'reviewed-0-of-0': 'in-progress',
        'reviewed-0-of-2': 'in-progress',
        'reviewed-2-of-2': 'in-progress',
        'done-0-of-0': 'done',
        'done-0-of-2': 'done',
        'done-1-of-2': 'done',
        'needs-human-0-of-0': 'in-progress',
        'needs-human-0-of-2': 'in-progress',
        'needs-human-2-of-2': 'in-progress',
        'quoted-crlf': 'in-progress',
        'stray-escalation-keys': 'in-progress',
        'escalated-no-prior': 'in-progress',
        'escalated-prior-is-itself': 'in-progress',
        'escalated-from-done': 'in-progress',
        'escalated-free-text-time': 'in-progress',
        'question-while-escalated': 'in-progress',
        'question-left-over': 'in-progress',
      },
      (column, expected) => ({ ...expected, column }),
    ),
    [
      'fenced-open-box',
      'Checkboxes are counted as OpenSpec does',
      (expected) => ({ ...expected, tasks: { total: 2, completed: 1 }, column: 'in-progress' }),
    ],
  ],
  'openspec-documents': [
    eachWith(
      'What OpenSpec passes over in silence, or tells only while archiving, is a warning',
      {
        'spec-unclosed-fence': [['fence-unclosed', 7]],
        'spec-comment': [['requirement-in-comment', 9]],
        'spec-level-five-scenario': [['scenario-missing', 4]],
        'delta-remove-bullet': [['removal-ignored', 3]],
        'delta-rename-lower-case': [
          ['rename-ignored', 2],
          ['rename-ignored', 3],
        ],
        'delta-remove-takes-note': [['note-deleted', 2]],
        'delta-remove-missing': [['removed-missing']],
        'delta-remove-no-spec': [['removed-missing']],
        'delta-add-ignores-purpose': [['purpose-ignored']],
      },
      (issues, expected) =>
        withIssues(
          expected,
          issues.map((issue) => ['WARNING', ...issue]),
        ),
    ),
    eachWith(
      'One error hides no other problem',
      {
        'spec-no-purpose-hides-duplicate': ['ERROR', 'duplicate', 6],
        'spec-no-requirements-section': ['ERROR', 'requirement-outside-section', 3],
        'delta-two-missing': ['ERROR', 'modified-missing', 6],
      },
      (issue, expected) => withIssues(expected, [issue]),
    ),
    eachWith(
      'An invalid result is an error before archiving',
      {
        'delta-remove-last': 'spec-emptied',
        'delta-divider-in-block': 'result-invalid',
        'delta-main-without-purpose': 'result-invalid',
      },
      (code, expected) => withIssues(expected, [['ERROR', code]]),
    ),
    [
      'spec-divider spec-no-text-no-scenario',
      'A missing scenario is reported once',
      (expected) => ({
        ...expected,
        issues: expected.issues.filter(
          ([level, code]) => level === 'ERROR' || code !== 'scenario-missing',
        ),
      }),
    ],
    [
      'delta-none delta-section-misspelt delta-section-empty delta-skip-specs-no-schema delta-full-spec-as-delta',
      'Having no deltas does not stop archiving, so it is a warning',
      (expected) => ({
        ...expected,
        issues: expected.issues.map((issue) =>
          issue[1] === 'no-deltas' ? ['WARNING', 'no-deltas'] : issue,
        ),
      }),
    ],
    [
      'delta-full-spec-as-delta',
      'A file without delta sections has one code, whichever step finds it',
      changed({ reason: 'sections-missing' }),
    ],
    eachWith(
      'A main spec has one reader, the one for archiving',
      {
        'spec-level-five-scenario': [['It SHALL go.']],
        'spec-divider': [['It SHALL go.', '- ok']],
        'spec-no-space-heading': [
          ['It SHALL go.', '- ok'],
          ['It SHALL go.', '- ok'],
        ],
        'spec-no-text-no-scenario': [['', '- ok'], ['It SHALL go.']],
      },
      (requirements, expected) => merged(expected, 'show', { requirements }),
    ),
  ],
};

function namingAgent(rows) {
  return rows.replace('"policy_metadata": null', '"policy_metadata": {"agent": "ann"}');
}
