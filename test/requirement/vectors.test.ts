import { describe, expect, it } from 'vitest';
import { applyDeltas, parseDeltas, parseSpec } from 'worklanes/openspec';
import { codesOf, must, vectors } from '../support/index.js';
import { changeOf, SPECS } from './support.js';

const casesOf = (kind) =>
  vectors('openspec-documents')
    .filter((vector) => vector.kind === kind)
    .map((vector) => [vector.id, vector]);

const NOT_REPORTED = ['text-long', 'skip-specs-accepted'];
const OPERATIONS = ['added', 'modified', 'removed', 'renamed'];

function expectIssues(diagnostics, { issues, reason }) {
  const wanted = issues
    .filter(([, code]) => !NOT_REPORTED.includes(code))
    .map(([level, code, line]) => ({
      ...(code === 'archive-would-refuse'
        ? { severity: 'error', code: reason }
        : { severity: level === 'ERROR' ? 'error' : 'warning', code }),
      ...(line && { line }),
    }));
  const kinds = (all) => all.map(({ severity, code }) => `${severity} ${code}`).sort();
  expect(kinds(diagnostics)).toEqual(kinds(wanted));
  for (const issue of wanted) expect(diagnostics).toContainEqual(expect.objectContaining(issue));
}

const contentOf = ({ purpose, requirements }) => ({
  purpose: purpose.replace(/^TBD.*/, 'TBD'),
  requirements: requirements.map(({ name, text, scenarios }) => ({
    name,
    text,
    scenarios: scenarios.map((scenario) => [scenario.name, scenario.text]),
  })),
});

describe('a main spec', () => {
  it.each(casesOf('spec'))('%s', (_, { text, expected }) => {
    const { purpose, requirements, diagnostics } = must(parseSpec(text));
    expect(requirements.map(({ name, scenarios }) => [name, scenarios.length])).toEqual(
      expected.requirements,
    );
    expectIssues(diagnostics, expected);
    expect(diagnostics.every(({ severity }) => severity === 'warning')).toBe(expected.valid);
    if (!expected.show) return;
    const texts = requirements.map((one) => [one, ...one.scenarios].map((part) => part.text));
    expect({ purpose, requirements: texts }).toEqual(expected.show);
  });
});

describe('a delta file', () => {
  it.each(casesOf('delta'))('%s', (_, vector) => {
    const { main, delta, path = 'lamp/spec.md', metadata = 'schema:', expected } = vector;
    const files = { [`openspec/specs/${path}`]: main, [`${SPECS}/${path}`]: delta };
    const change = changeOf(
      Object.fromEntries(Object.entries(files).filter(([, text]) => text !== null)),
      {
        skipSpecs: metadata.includes('skip_specs'),
        retireCapabilities: metadata.includes('retire_capabilities'),
        isMetadataValid: metadata.includes('schema:'),
      },
    );
    expect(
      OPERATIONS.flatMap((operation) =>
        change.deltas.filter((one) => one.operation === operation),
      ).map(({ operation, name, requirement, to }) => [
        operation.toUpperCase(),
        name,
        requirement?.scenarios.length ?? 0,
        ...(to ? [to] : []),
      ]),
    ).toEqual(expected.deltas);
    expectIssues(change.diagnostics, expected);
    expect(change.archiveBlockers.length === 0).toBe(expected.archive === 'ok');
    if (change.deltas.length === 0 && !expected.reason) return;

    const applied = applyDeltas(
      main === null ? null : must(parseSpec(main)),
      must(parseDeltas(delta)),
    );
    if (expected.reason) expect(applied.error.code).toBe(expected.reason);
    if (expected.after === null) expect(codesOf(applied.error.refusals)).toEqual(['spec-emptied']);
    else if (expected.archive === 'ok') {
      expect(contentOf(must(applied))).toEqual(contentOf(must(parseSpec(expected.after ?? main))));
    }
  });
});
