const refused =
  (error, extra = {}) =>
  () => ({ error, ...extra });
const withFields = (fields) => () => ({ fields });
const inStatus = (edit) => (expected) => ({ status_json: edit(expected.status_json) });

/**
 * Where the library deliberately differs from a vector: the vectors' names, the reason, and a
 * function from the recorded result to the right one.
 */
export const OVERRIDES = {
  reduce: [
    [
      'actor-null force-string lone-surrogate',
      'A value of the wrong type is refused',
      refused('invalid-row', { line: 1 }),
    ],
    [
      'at-number at-not-a-time subtasks-array delta-null policy-metadata-string tracker-refs-string review-override-null-fields',
      'A value of the wrong type is refused',
      refused('invalid-row'),
    ],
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
  'wp-parse': [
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
  'phase-columns': [
    [
      'fenced-open-box',
      'Checkboxes are counted as OpenSpec does',
      (expected) => ({ ...expected, tasks: { total: 2, completed: 1 }, column: 'in-progress' }),
    ],
  ],
};

function namingAgent(rows) {
  return rows.replace('"policy_metadata": null', '"policy_metadata": {"agent": "ann"}');
}
