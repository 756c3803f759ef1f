import { join } from 'node:path';
import { checkOpenSpec, readChange, readSpecs } from 'worklanes/node';
import type { ChangeDelta } from 'worklanes/openspec';
import { must } from '../support/results.js';
import type { Tally } from './tally.js';

interface Verdict {
  /** Counts by the level's initial and the code, such as `E:duplicate`. */
  readonly issues?: Record<string, number>;
  readonly valid: boolean;
}

interface ExpectedChange extends Verdict {
  readonly total: number;
  readonly completed: number;
  readonly artifacts: Record<string, string>;
  readonly apply?: string;
  readonly deltas: unknown;
  readonly refused?: Record<string, string>;
}

interface Expected {
  readonly changes: Record<string, ExpectedChange>;
  readonly specs: Record<string, Verdict & { readonly requirements: unknown }>;
}

const OPERATIONS = ['added', 'modified', 'removed', 'renamed'];

/** The codes that OpenSpec's `validate` also gives for a change's specs. */
const VALIDATED = new Set([
  ...['text-missing', 'keyword-missing', 'scenario-missing', 'scenario-dropped', 'duplicate'],
  ...['no-deltas', 'sections-missing', 'sections-empty', 'delta-misplaced', 'rename-unpaired'],
  ...[
    'operations-conflict',
    'requirement-outside-section',
    'skip-specs-conflict',
    'skip-specs-invalid',
  ],
]);

/** OpenSpec also counts the scenarios that are quoted under a removal. */
function scenarioCountOf(delta: ChangeDelta): number {
  if ('requirement' in delta) return delta.requirement.scenarios.length;
  return 'text' in delta ? [...delta.text.matchAll(/^#### /gm)].length : 0;
}

function rowsOf(deltas: readonly ChangeDelta[]) {
  const capabilities = deltas.map(({ capability }) => capability);
  const rank = ({ capability, operation }: ChangeDelta) =>
    capabilities.indexOf(capability) * OPERATIONS.length + OPERATIONS.indexOf(operation);
  return deltas
    .toSorted((a, b) => rank(a) - rank(b))
    .map((delta) => [
      delta.capability,
      delta.operation.toUpperCase(),
      delta.name,
      scenarioCountOf(delta),
      ...('to' in delta ? [delta.to] : []),
    ]);
}

const validatedCodes = (codes: readonly string[]) =>
  codes.filter((code) => VALIDATED.has(code)).sort();

const recordedCodes = ({ issues = {} }: Verdict) =>
  Object.entries(issues).flatMap(([issue, count]) => Array<string>(count).fill(issue.slice(2)));

async function checkChanges(tally: Tally, root: string, expected: Expected['changes']) {
  const all = [];
  for (const [folder, want] of Object.entries(expected)) {
    const id = folder.replace('openspec/changes/', '');
    all.push({ id, want, got: must(await readChange(root, id)) });
  }
  const open = all.filter(({ want }) => want.apply !== undefined);
  tally.check(
    'OpenSpec task counts and artifacts',
    all.map(({ id, want, got: { change, tasks } }) => [
      id,
      [
        change.tasks,
        tasks.length,
        Object.fromEntries(change.artifacts.map((one) => [one.id, one.status])),
      ],
      [{ total: want.total, completed: want.completed }, want.total, want.artifacts],
    ]),
  );
  tally.check(
    'OpenSpec apply states',
    open.map(({ id, want, got }) => [id, got.applyState, want.apply]),
  );
  tally.check(
    'OpenSpec deltas',
    all.map(({ id, want, got }) => [id, rowsOf(got.deltas), want.deltas]),
  );
  tally.check(
    'OpenSpec validation of deltas',
    all.map(({ id, want, got }) => [
      id,
      validatedCodes(got.diagnostics.map(({ code }) => code)),
      validatedCodes(recordedCodes(want)),
    ]),
  );
  tally.check(
    'OpenSpec first refusals, by capability',
    open.map(({ id, want, got }) => [
      id,
      Object.fromEntries(
        got.archiveBlockers.toReversed().map(({ capability, code }) => [capability ?? '', code]),
      ),
      want.refused ?? {},
    ]),
  );

  const { findings } = must(await checkOpenSpec(root));
  tally.check(
    'OpenSpec changes that checkOpenSpec fails',
    open.map(({ id, want }) => [
      id,
      findings.some(({ change, severity }) => change === id && severity === 'error'),
      want.refused !== undefined,
    ]),
  );
}

export async function checkOpenSpecDocuments(tally: Tally): Promise<void> {
  const root = join(tally.corpus, 'openspec');
  const expected = JSON.parse(tally.text('expected/openspec-documents.json')) as Expected;
  await checkChanges(tally, root, expected.changes);
  const { specs } = must(await readSpecs(root));
  tally.check(
    'OpenSpec main specs',
    Object.entries(expected.specs).map(([capability, want]) => {
      const spec = specs.find((one) => one.capability === capability);
      return [
        capability,
        [
          spec?.requirements.map(({ name, scenarios }) => [name, scenarios.length]),
          spec?.diagnostics.map(({ code }) => code).sort(),
        ],
        [
          want.requirements,
          recordedCodes(want)
            .filter((code) => code !== 'text-long')
            .sort(),
        ],
      ];
    }),
  );
}
