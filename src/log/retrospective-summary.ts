import * as z from 'zod/mini';
import { uniqueBy } from '../collection/group.js';
import { once } from '../schema/once.js';
import { compareText } from '../text/text.js';
import type { RetrospectiveRow } from './rows.js';

const modeSchema = /* @__PURE__ */ once(() =>
  z.strictObject({
    value: z.enum(['autonomous', 'human_in_command']),
    source_signal: z.strictObject({
      kind: z.enum(['charter_override', 'explicit_flag', 'environment', 'parent_process']),
      evidence: z.string(),
    }),
  }),
);

const ENDINGS = ['completed', 'skipped', 'failed'];

/** The `retrospective` key of `status.json`, which exists only when the log has such rows. */
export function summariseRetrospective(all: readonly RetrospectiveRow[]): object | undefined {
  if (all.length === 0) return undefined;
  const rows = uniqueBy(all, (row) => row.eventId || row).sort(
    (a, b) =>
      compareText(a.instant ?? '', b.instant ?? '') ||
      compareText(a.eventId ?? '', b.eventId ?? ''),
  );
  const ending = rows.findLast(({ name }) => ENDINGS.includes(name));
  const mode = rows.findLast(({ name }) => name === 'requested')?.payload.mode;
  const count = (step: string) => rows.filter(({ name }) => name === `proposal.${step}`).length;
  const [total, applied, rejected] = [count('generated'), count('applied'), count('rejected')];
  return {
    status: ending?.name ?? 'pending',
    record_path: ending?.payload.record_path ?? null,
    mode: z.validate(modeSchema(), mode) ? mode : null,
    proposals_total: total,
    proposals_applied: applied,
    proposals_rejected: rejected,
    proposals_pending: Math.max(0, total - applied - rejected),
  };
}
