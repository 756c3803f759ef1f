import { err, ok, type Result } from 'neverthrow';
import { quote } from '../problem/problem.js';
import { namesIn, only, type Delta } from './delta.js';
import type { DeltaFile } from './delta-file.js';
import { checkDeltas } from './delta-rules.js';
import { collect, error, isRefusal, placeOf, warning } from './diagnostic.js';
import type { DeltaRefusal, SpecDiagnostic, TextDiagnostic } from './diagnostic.js';
import { Draft } from './draft.js';
import { applyTo } from './operations.js';
import { specOf, type Spec } from './spec.js';
import { isMalformation } from './structure.js';

/** A spec after deltas. Its lines count in the merged text, with one blank line between blocks. */
export interface AppliedSpec extends Spec {
  /** What archiving would skip or delete on the way, by the lines of the delta file. */
  readonly warnings: readonly SpecDiagnostic[];
}

/** The first reason why archiving would refuse, and all of them. Each `line` is in the delta file. */
export type ApplyError = DeltaRefusal & { readonly refusals: readonly DeltaRefusal[] };

const ORDER = ['renamed', 'removed', 'modified', 'added'] as const;

const firstLineOf = (deltas: readonly Delta[]) => deltas[0]?.line ?? 1;

const emptySpec = (purpose: string) => specOf(`## Purpose\n${purpose}\n\n## Requirements\n`);

/** Archiving falls back on a placeholder when the Purpose has a comment or would break the spec. */
function newSpec(purpose: string | null): Spec {
  const spec = purpose === null || purpose.includes('<!--') ? null : emptySpec(purpose);
  const isBroken = spec?.diagnostics.some(
    (found) =>
      isMalformation(found) || ['purpose-missing', 'requirements-missing'].includes(found.code),
  );
  return spec && !isBroken ? spec : emptySpec('TBD');
}

function malformations(spec: Spec, line: number): TextDiagnostic[] {
  return spec.diagnostics
    .filter(isMalformation)
    .map(({ line: specLine, requirement, message }) => ({
      severity: 'error',
      code: 'spec-malformed',
      line,
      specLine,
      ...(requirement !== undefined && { requirement }),
      message: `No delta applies until line ${specLine} of the main spec is mended. ${message}`,
    }));
}

function withoutSpec(delta: Delta): TextDiagnostic {
  const message = `Requirement ${quote(delta.name)} cannot be ${delta.operation}, because the capability has no main spec. Correct the folder's name, or add the requirement, or first archive the change that adds it.`;
  return error('spec-missing', placeOf(delta), message);
}

/** Skips a delta that could only repeat an earlier refusal of its requirement. */
function* applyInOrder(
  draft: Draft,
  { deltas, diagnostics }: DeltaFile,
  hasSpec: boolean,
): Generator<TextDiagnostic> {
  const clashes = diagnostics.filter(
    ({ code }) => code === 'duplicate' || code === 'operations-conflict',
  );
  const refused = new Set(clashes.map(({ requirement }) => requirement));
  for (const delta of ORDER.flatMap((operation): Delta[] => only(operation, deltas))) {
    if (refused.has(delta.name)) continue;
    const needsSpec = delta.operation === 'modified' || delta.operation === 'renamed';
    const remark = needsSpec && !hasSpec ? withoutSpec(delta) : applyTo(draft, delta);
    if (!remark) continue;
    if (isRefusal(remark)) for (const name of namesIn(delta)) refused.add(name);
    yield remark;
  }
}

/** The errors of the merged spec that no earlier refusal explains. */
function invalidities(
  after: Spec,
  deltas: readonly Delta[],
  earlier: readonly SpecDiagnostic[],
): TextDiagnostic[] {
  const explained = new Set(earlier.flatMap(({ requirement }) => requirement ?? []));
  const lines = new Map(
    deltas.flatMap((delta) => namesIn(delta).map((name) => [name, delta.line])),
  );
  return after.diagnostics.filter(isRefusal).flatMap((found): TextDiagnostic | [] => {
    const { code: cause, requirement } = found;
    if (cause === 'requirements-empty' && after.requirements.length === 0) {
      const last = deltas.at(-1);
      const message =
        'The spec would have no requirement left. Add one, or set "retire_capabilities: true" in .openspec.yaml to delete the spec.';
      return earlier.length > 0
        ? []
        : error('spec-emptied', last ? placeOf(last) : { line: 1 }, message);
    }
    if (isMalformation(found) && earlier.length > 0) return [];
    if (requirement !== undefined && explained.has(requirement)) return [];
    const line = lines.get(requirement ?? '') ?? firstLineOf(deltas);
    const message = `The main spec would be invalid after archiving. ${found.message}`;
    return { ...found, code: 'result-invalid', cause, line, message };
  });
}

/** The spec afterwards, and what the file's own diagnostics do not say. The spec is of use only if there is no error. */
export function merge(
  spec: Spec | null,
  file: DeltaFile,
): { after: Spec; remarks: TextDiagnostic[] } {
  const before = spec ?? newSpec(file.purpose);
  const line = firstLineOf(file.deltas);
  const draft = new Draft(before.requirements);
  const remarks = [...malformations(before, line), ...applyInOrder(draft, file, spec !== null)];
  if (file.purpose !== null && file.purpose !== before.purpose) {
    const message =
      'Archiving will not use the Purpose in this file. Edit the one in the main spec.';
    remarks.push(warning('purpose-ignored', { line }, message));
  }
  const parts = [before.frame.before.trimEnd(), ...draft.blocks(), before.frame.after];
  const after = specOf(parts.join('\n\n'));
  const earlier = [...file.diagnostics, ...remarks].filter(isRefusal);
  return { after, remarks: [...remarks, ...invalidities(after, file.deltas, earlier)] };
}

/**
 * The main spec as `openspec archive` would leave it, or every reason why it would refuse. `spec`
 * is null for a new capability, whose Purpose is then the delta file's, or `TBD`.
 */
export function applyDeltas(
  spec: Spec | null,
  deltas: DeltaFile | readonly Delta[],
): Result<AppliedSpec, ApplyError> {
  const file =
    'deltas' in deltas
      ? deltas
      : { deltas, purpose: null, diagnostics: collect(checkDeltas(deltas)) };
  const { after, remarks } = merge(spec, file);
  const refusals = [...file.diagnostics, ...remarks].filter(isRefusal);
  const [first] = refusals;
  return first ? err({ ...first, refusals }) : ok({ ...after, warnings: remarks });
}
