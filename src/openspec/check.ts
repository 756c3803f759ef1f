import type { Folder } from '../format/folder.js';
import type { ProblemFields } from '../problem/problem.js';
import { mainSpecsOf, specFinder } from '../requirement/capabilities.js';
import type { ChangeDelta } from '../requirement/change-specs.js';
import { overlapsOf } from '../requirement/overlap.js';
import { compareText } from '../text/text.js';
import { judgeChange, type ChangeDetail } from './change-detail.js';
import { readChangeFolder } from './change-folder.js';
import type { ChangeEntry } from './listing.js';
import { nestingOf } from './nesting.js';
import type { Settings, SettingsDiagnostic } from './settings.js';

/** Something wrong in an OpenSpec project. The message says what to do. */
export interface OpenSpecFinding extends ProblemFields<
  | ChangeDetail['diagnostics'][number]['code']
  | SettingsDiagnostic['code']
  | 'change-nested'
  | 'requirement-overlap'
> {
  /** An `error` fails `openspec validate`, or would stop `openspec archive`. */
  readonly severity: 'error' | 'warning';
  /** The change's id. Null for a main spec or the configuration. */
  readonly change: string | null;
  readonly capability?: string;
  readonly requirement?: string;
}

/** Judges the open changes one at a time, so that a caller can pause between them. */
export function checkerOf(project: Folder, settings: Settings) {
  const findSpec = specFinder(project);
  const findings: OpenSpecFinding[] = [];
  const changes: { id: string; deltas: readonly ChangeDelta[] }[] = [];
  const add = (
    change: string | null,
    problems: readonly Omit<OpenSpecFinding, 'change' | 'severity'>[],
    severity: OpenSpecFinding['severity'],
  ) => {
    for (const problem of problems) findings.push({ severity, change, ...problem });
  };
  return {
    judge(entry: ChangeEntry): void {
      const nesting = nestingOf(project, entry);
      if (nesting) {
        add(entry.key, [nesting], 'error');
        return;
      }
      const { deltas, diagnostics } = judgeChange(
        project,
        readChangeFolder(project, settings, entry),
        findSpec,
      );
      add(entry.key, diagnostics, 'warning');
      changes.push({ id: entry.key, deltas });
    },
    /** Errors first. */
    finish(): OpenSpecFinding[] {
      const { specs, diagnostics } = mainSpecsOf(project, findSpec);
      add(null, settings.diagnostics, 'warning');
      add(null, [...diagnostics, ...specs.flatMap((spec) => spec.diagnostics)], 'error');
      add(null, overlapsOf(changes), 'warning');
      return findings.sort((a, b) => compareText(a.severity, b.severity));
    },
  };
}
