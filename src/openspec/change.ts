import { match } from 'ts-pattern';
import type { FileCode, Problem } from '../input/problem.js';
import type { MetadataCode } from './metadata.js';
import { Phase } from './phase.js';
import type { Question } from './question.js';
import type { TaskCount } from './tasks.js';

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

/** One OpenSpec change. */
export interface Change extends ColumnFacts {
  /** Without the date that archiving puts before it. */
  readonly id: string;
  readonly directory: string;
  readonly archived: boolean;
  /** The date in an archived change's name. */
  readonly archivedOn: string | null;
  /** Null for an archived change. */
  readonly column: PhaseColumn | null;
  readonly actions: readonly ColumnAction[];
  /** From 0 to 100, in the worktree if that has tasks. */
  readonly completionPercent: number;
  /** This and the next two are set only under `needs-human`. */
  readonly priorPhase: Phase | null;
  readonly escalatedAt: string | null;
  readonly question: Question | null;
  readonly diagnostics: readonly Problem<
    | MetadataCode
    | FileCode
    | 'phase-contradicts-tasks'
    | 'tasks-line-ends'
    | 'change-file-conflicted'
  >[];
}

const isComplete = ({ total, completed }: TaskCount) => total > 0 && completed === total;

/** A stored phase decides. Without one, the worktree and the checkboxes do. */
export function columnOf({ phase, tasks, worktreeTasks }: ColumnFacts): PhaseColumn {
  return match(phase)
    .returnType<PhaseColumn>()
    .with(Phase.Proposed, () => 'todo')
    .with(Phase.Coded, Phase.Reviewed, Phase.NeedsHuman, () => 'in-progress')
    .with(Phase.Done, () => 'done')
    .with(null, () => {
      if (isComplete(worktreeTasks ?? tasks)) return 'done';
      return worktreeTasks || tasks.completed > 0 ? 'in-progress' : 'todo';
    })
    .exhaustive();
}

type ChangeFacts = Omit<Change, 'id' | 'archivedOn' | 'column' | 'actions' | 'completionPercent'>;

export function toChange(folder: string, facts: ChangeFacts): Change {
  const { archived, phase, directory: file } = facts;
  const dated = archived ? /^(\d{4}-\d\d-\d\d)-(.+)$/.exec(folder) : null;
  const column = archived ? null : columnOf(facts);
  const { total, completed } = facts.worktreeTasks?.total ? facts.worktreeTasks : facts.tasks;
  const contradicts =
    (phase === Phase.Done && completed < total) || (phase === Phase.Proposed && completed > 0);
  const message = `${folder} is ${phase ?? ''}, but ${completed} of ${total} tasks are ticked. Update one or the other.`;
  return {
    ...facts,
    id: dated?.[2] ?? folder,
    archivedOn: dated?.[1] ?? null,
    column,
    actions: column ? COLUMN_ACTIONS[column].filter((action) => action !== 'new-change') : [],
    completionPercent: total === 0 ? 0 : (completed / total) * 100,
    diagnostics:
      contradicts && !archived
        ? [...facts.diagnostics, { code: 'phase-contradicts-tasks', file, message }]
        : facts.diagnostics,
  };
}
