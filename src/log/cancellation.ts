import { isBlank } from '../text/text.js';
import type { TransitionRow } from './rows.js';

/** Why a work package was canceled. */
export interface Cancellation {
  readonly reason: string | null;
  /** Whether a person gave the reason. Only then may its dependents go on without it. */
  readonly isByOperator: boolean;
}

const STOCK_REASON = /^(?:Force move to |move-task: )/;

/** Older rows do not say who gave the reason, but a tool's own wording shows. */
export function reasonSourceOf({ reason, reasonSource }: TransitionRow): string {
  return (
    reasonSource ?? (isBlank(reason) || STOCK_REASON.test(reason ?? '') ? 'synthetic' : 'operator')
  );
}

export function cancellationOf(row: TransitionRow): Cancellation {
  return { reason: row.reason, isByOperator: reasonSourceOf(row) === 'operator' };
}
