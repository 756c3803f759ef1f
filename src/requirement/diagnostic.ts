import type { FileCode, Problem } from '../problem/problem.js';

/** What is wrong in the text of a main spec or of a delta file. */
export type SpecTextCode =
  | 'text-missing'
  | 'keyword-missing'
  | 'scenario-missing'
  | 'duplicate'
  | 'requirement-outside-section'
  | 'requirement-in-comment'
  | 'fence-unclosed'
  | 'spec-conflicted'
  | 'purpose-missing'
  | 'purpose-placeholder'
  | 'purpose-brief'
  | 'requirements-missing'
  | 'requirements-empty'
  | 'delta-heading-in-main'
  | 'sections-missing'
  | 'sections-empty'
  | 'rename-unpaired'
  | 'operations-conflict'
  | 'heading-ignored'
  | 'removal-ignored'
  | 'rename-ignored';

/** What is wrong between deltas and their main spec, where the code needs no more data. */
export type ApplyCode =
  | 'spec-missing'
  | 'spec-emptied'
  | 'added-exists'
  | 'rename-target-exists'
  | 'removed-missing'
  | 'note-deleted'
  | 'purpose-ignored';

/** What is wrong between deltas and their main spec. */
export type ApplyProblem =
  | Problem<ApplyCode>
  | Problem<'near-miss', { readonly nearMiss: string }>
  | Problem<'modified-missing' | 'rename-source-missing', { readonly nearMiss: string | null }>
  | Problem<'scenario-dropped', { readonly scenarios: readonly string[] }>
  | Problem<'result-invalid', { readonly cause: string }>
  | Problem<'spec-malformed', { readonly specLine: number }>
  | Problem<'retirement-blocked', { readonly text: string }>;

/** What is wrong in a change's `specs` folder as a whole. */
export type ChangeSpecsCode =
  'no-deltas' | 'delta-misplaced' | 'skip-specs-conflict' | 'skip-specs-invalid';

/** A problem in a spec or in deltas. An error fails `openspec validate` or stops `openspec archive`. */
export type SpecDiagnostic = (Problem<SpecTextCode | ChangeSpecsCode | FileCode> | ApplyProblem) & {
  readonly severity: 'error' | 'warning';
  /** The name of the requirement that it is about. */
  readonly requirement?: string;
  readonly capability?: string;
};

/** A reason why archiving would refuse. */
export type DeltaRefusal = SpecDiagnostic & { readonly severity: 'error' };

/** Where a problem is. */
export interface Place {
  readonly line: number;
  readonly requirement?: string;
}

export type TextDiagnostic = SpecDiagnostic & Place;

type PlainCode = SpecTextCode | ApplyCode | ChangeSpecsCode;

const reporter =
  (severity: SpecDiagnostic['severity']) =>
  <Code extends PlainCode>(code: Code, place: Place, message: string) => ({
    severity,
    code,
    ...place,
    message,
  });

export const error = reporter('error');
export const warning = reporter('warning');

export const placeOf = ({ name, line }: { name: string; line: number }): Place => ({
  line,
  requirement: name,
});

export const isRefusal = <D extends SpecDiagnostic>(found: D): found is D & DeltaRefusal =>
  found.severity === 'error';

const MOST_OF_A_KIND = 1000;

/** Sorts by line, and keeps only the first of each kind, so that messages cannot outgrow memory. */
export function collect(...sources: Iterable<TextDiagnostic>[]): TextDiagnostic[] {
  const counts = { error: new Map<string, number>(), warning: new Map<string, number>() };
  const kept: TextDiagnostic[] = [];
  for (const source of sources) {
    for (const found of source) {
      const count = counts[found.severity].get(found.code) ?? 0;
      if (count === MOST_OF_A_KIND) continue;
      counts[found.severity].set(found.code, count + 1);
      kept.push(found);
    }
  }
  return kept.sort((a, b) => a.line - b.line);
}
