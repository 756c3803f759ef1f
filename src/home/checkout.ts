import { err, ok, type Result } from 'neverthrow';
import { parseEventLog } from '../log/parse-log.js';
import type { EventLog } from '../log/rows.js';
import { surplus } from './facts.js';
import type { HomeError } from './home.js';
import { gitCommand } from './remedy.js';

// What only a write finds out about the checkout that is a mission's home.

/** A mission's `target_branch`, as seen from a checkout that is on another. */
export interface TargetFacts {
  readonly name: string;
  /** Its log of the mission, if it has one. */
  readonly text: string | null | undefined;
  /** Whether another worktree has it. */
  readonly isCheckedOut: boolean;
}

/** A checkout on an older branch does not know who holds what, so it must not be written to. */
export function checkNotBehind(
  checkout: string,
  log: EventLog,
  target: TargetFacts,
): Result<void, HomeError> {
  const theirs = parseEventLog(target.text ?? '').match(
    (rows) => rows,
    ({ salvaged }) => salvaged,
  );
  const missed = surplus(theirs, log);
  if (missed === 0) return ok();
  // Leaving a branch that has moves of its own would hide those instead.
  const canSwitch = !target.isCheckedOut && surplus(log, theirs) === 0;
  return err({
    code: 'checkout-behind-target',
    message: `The log on the mission's target branch ${target.name} has transitions that ${checkout} lacks (${missed}). ${canSwitch ? 'Switch to' : 'Merge'} that branch first.`,
    remedy: canSwitch ? gitCommand(checkout, 'switch', '--', target.name) : null,
  });
}

export function logSkipped(checkout: string, path: string): HomeError {
  return {
    code: 'log-not-checked-out',
    message: `${path} is marked skip-worktree, so git leaves it out of commits. Take that mark off.`,
    remedy: gitCommand(checkout, 'update-index', '--no-skip-worktree', '--', path),
  };
}
