import type { DamagedLog } from '../log/parse-log.js';
import type { DependencyProblem } from '../mission/dependency-graph.js';
import { isClosed } from '../mission/lifecycle.js';
import type { Mission, MissionDiagnostic } from '../mission/mission.js';
import type { WorkPackage } from '../mission/work-package.js';
import { inFile, type ProblemFields } from '../problem/problem.js';
import { compareText } from '../text/text.js';

/** What can be wrong with a transition that still reads. */
export type RowCode =
  | 'missing-field'
  | 'invalid-event-id'
  | 'non-canonical-from-lane'
  | 'non-canonical-to-lane'
  | 'invalid-execution-mode'
  | 'force-without-reason'
  | 'rollback-without-review-ref'
  | 'illegal-transition'
  | 'done-without-evidence';

/** How a `status.json` can disagree with its log. */
export type StatusCode =
  'status-invalid' | 'status-lanes-differ' | 'status-behind' | 'status-missing' | 'log-missing';

/** What the checks add to the diagnostics and errors of reading. */
export type CheckCode =
  | RowCode
  | StatusCode
  | DependencyProblem['code']
  | 'tasks-dependencies-differ'
  | 'reference-unresolved'
  | 'review-feedback-unresolved'
  | 'wp-file-missing'
  | 'branch-missing'
  | 'branch-moved'
  | 'mission-id-shared'
  | 'mission-number-shared'
  | 'rows-gone';

/** Something wrong in a mission, and what to do about it. */
export interface Finding<
  Code extends string = CheckCode | MissionDiagnostic['code'],
> extends ProblemFields<Code> {
  /** With an `error`, a board is wrong, a tool is stopped or data is lost now. */
  readonly severity: 'error' | 'warning';
  /** The name of the mission's folder. */
  readonly mission: string;
  readonly remedy: string;
  readonly wpId?: string;
  readonly eventId?: string;
}

/** A finding as one check gives it. `file` is within the mission's folder. */
export type Fault = Omit<Finding<CheckCode>, 'mission'> & { readonly file: string };

export const errorIf = (isError: boolean): Finding['severity'] => (isError ? 'error' : 'warning');

export function findingIn(
  { folder, directory }: Pick<Mission, 'folder' | 'directory'>,
  { file, ...fault }: Fault,
): Finding<CheckCode> {
  return inFile(`${directory}/${file}`, { ...fault, mission: folder });
}

export const FOLLOW_MESSAGE = 'Make the correction that the message describes.';

/** The finding for a mission, or a file of one, that cannot be read. */
export function unreadableFinding<Code extends string>(
  { folder, directory }: Pick<Mission, 'folder' | 'directory'>,
  error: ProblemFields<Code> & Partial<Pick<DamagedLog, 'damage'>>,
): Finding<Code> {
  const { code, message, file = directory, line, damage = 'other' } = inFile(directory, error);
  return {
    code,
    severity: 'error',
    mission: folder,
    message,
    remedy:
      damage === 'conflict' || damage === 'torn' ? 'Mend it with repairMission.' : FOLLOW_MESSAGE,
    file,
    ...(line !== undefined && { line }),
  };
}

/** Whether a fault can still stop work: on the mission, or on one of its work packages. */
export function isOpen({ lifecycle, archived }: Mission, wp?: WorkPackage): boolean {
  return !archived && !isClosed(lifecycle) && !wp?.state.isTerminal;
}

export function errorsFirst<F extends Pick<Finding, 'severity'>>(findings: readonly F[]): F[] {
  return findings.toSorted((a, b) => compareText(a.severity, b.severity));
}
