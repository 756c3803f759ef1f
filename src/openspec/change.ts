import { match } from 'ts-pattern';
import type { FileCode, Problem } from '../problem/problem.js';
import type { Artifact } from './artifacts.js';
import type { MetadataCode } from './metadata.js';
import { Phase } from './phase.js';
import type { Question } from './question.js';
import type { SchemaProblem } from './settings.js';
import type { TaskCount, TaskDiagnostic } from './tasks.js';

/** A column of the phase board. */
export type PhaseColumn = 'todo' | 'in-progress' | 'done';

/** What a board offers. Carrying it out is the host tool's job. */
export type ColumnAction = 'new-change' | 'start' | 'merge' | 'archive' | 'discard';

/** What each column offers, in board order. `new-change` belongs to the header, the others to each card. */
export const COLUMN_ACTIONS: Readonly<Record<PhaseColumn, readonly ColumnAction[]>> = {
  todo: ['new-change', 'start'],
  'in-progress': [],
  done: ['merge', 'archive', 'discard'],
};

/** What decides a change's column. */
export interface ColumnFacts {
  /** As stored. Most changes have none. */
  readonly phase: Phase | null;
  readonly tasks: TaskCount;
  /** The count in the agent's worktree. Null when there is no worktree. */
  readonly worktreeTasks: TaskCount | null;
}

/** Something wrong in a change that still has a card. */
export type ChangeDiagnostic =
  | Problem<MetadataCode | FileCode | 'phase-contradicts-tasks' | 'tasks-line-ends'>
  | Problem<'change-file-conflicted' | 'change-linked'>
  | SchemaProblem
  | TaskDiagnostic;

/** Where a change stands on the board. An archived one is off it. */
export type ChangePlace =
  | {
      readonly archived: false;
      readonly archivedOn: null;
      readonly column: PhaseColumn;
      readonly actions: readonly ColumnAction[];
    }
  /** `archivedOn` is the date in its folder's name. */
  | {
      readonly archived: true;
      readonly archivedOn: string | null;
      readonly column: null;
      readonly actions: readonly never[];
    };

/** A change's stored phase. Only one that needs a human has a question. */
export type ChangePhase =
  | {
      readonly phase: Phase.NeedsHuman;
      readonly priorPhase: Phase | null;
      readonly escalatedAt: string | null;
      readonly question: Question | null;
    }
  | {
      readonly phase: Exclude<Phase, Phase.NeedsHuman> | null;
      readonly priorPhase: null;
      readonly escalatedAt: null;
      readonly question: null;
    };

/** One OpenSpec change. */
export type Change = Omit<ColumnFacts, 'phase'> &
  ChangePlace &
  ChangePhase & {
    /** Without the date that archiving puts before it. */
    readonly id: string;
    /** What `readChange` takes and the watcher gives: the id, or `archive/<folder>`. */
    readonly key: string;
    readonly directory: string;
    /** From 0 to 100, in the worktree if that has tasks. */
    readonly completionPercent: number;
    /** The name of its schema, such as `spec-driven`. */
    readonly schema: string;
    /** Each after those that it requires. None when the schema cannot be used. */
    readonly artifacts: readonly Artifact[];
    readonly diagnostics: readonly ChangeDiagnostic[];
  };

const isComplete = ({ total, completed }: TaskCount) => total > 0 && completed === total;

/** A stored phase decides, but a worktree means that work has begun. Without a phase, the checkboxes decide too. */
export function columnOf({ phase, tasks, worktreeTasks }: ColumnFacts): PhaseColumn {
  return match(phase)
    .returnType<PhaseColumn>()
    .with(Phase.Proposed, () => (worktreeTasks ? 'in-progress' : 'todo'))
    .with(Phase.Coded, Phase.Reviewed, Phase.NeedsHuman, () => 'in-progress')
    .with(Phase.Done, () => 'done')
    .with(null, () => {
      if (isComplete(worktreeTasks ?? tasks)) return 'done';
      return worktreeTasks || tasks.completed > 0 ? 'in-progress' : 'todo';
    })
    .exhaustive();
}

export function placeOf(
  folder: string,
  archived: boolean,
  facts: ColumnFacts,
): ChangePlace & { readonly id: string } {
  if (archived) {
    const [, archivedOn = null, id = folder] = /^(\d{4}-\d\d-\d\d)-(.+)$/.exec(folder) ?? [];
    return { id, archived, archivedOn, column: null, actions: [] };
  }
  const column = columnOf(facts);
  const actions = COLUMN_ACTIONS[column].filter((action) => action !== 'new-change');
  return { id: folder, archived, archivedOn: null, column, actions };
}

/** Each of these falls when a file is removed or cut short. */
const SIZES: readonly ((change: Change) => number)[] = [
  ({ tasks }) => tasks.total,
  ({ worktreeTasks }) => worktreeTasks?.total ?? 0,
  ({ phase, question }) => Number(phase !== null) + Number(Boolean(question?.question)),
  ({ artifacts }) => artifacts.flatMap(({ files }) => files).length,
  ({ diagnostics }) => -diagnostics.length,
];

/** Whether a change, or part of one, has gone or can no longer be read. */
export function hasShrunk(before: readonly Change[], after: readonly Change[]): boolean {
  const later = new Map(after.map((change) => [change.directory, change]));
  return before.some((was) => {
    const is = later.get(was.directory);
    return is !== was && (!is || SIZES.some((sizeOf) => sizeOf(is) < sizeOf(was)));
  });
}
