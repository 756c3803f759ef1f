import { err, ok, safeTry, type Result, type ResultAsync } from 'neverthrow';
import { checkNotBehind } from '../../home/checkout.js';
import { restoredRows } from '../../log/cut.js';
import { appendLines } from '../../log/lines.js';
import type { EventLog } from '../../log/rows.js';
import { LOG_FILE } from '../../mission/layout.js';
import type { Mission } from '../../mission/mission.js';
import { countLines } from '../../text/lines.js';
import { joinLogs, type WritePlan } from '../../write/plan.js';
import type { WriteFacts } from '../../write/requests.js';
import { actionOf } from '../../write/subject.js';
import { NO_BRANCHES } from '../git/branches.js';
import { committedText } from '../git/history.js';
import { pathIn, type Status } from '../git/status.js';
import type { MissionPath } from '../locate/address.js';
import { parseStoredLog } from '../locate/copy.js';
import { loadMission } from '../read/mission.js';
import { fileAt } from '../read/references.js';
import type { Repository } from '../repository/repository.js';
import { findCutLines, hasUncommittedRows } from './beside-the-cli.js';
import { updateClaimBases } from './claim-base.js';
import type { Edit, Transaction } from './edit.js';
import { clearReviewLocks } from './review-lock.js';
import { checkNoOperation, transact, type Stored } from './transaction.js';
import type { TransactionError, WriteOptions } from './transaction.js';

/** What a write did. */
export interface Written extends Stored {
  /** The rows that it appended. None when there was nothing to do. */
  readonly rows: EventLog;
}

/** Rows, with the files that go along with them. */
export interface Appendix extends WritePlan {
  /** For the commit's subject, where the rows do not tell. */
  readonly action?: string;
  readonly newFiles?: Edit['newFiles'];
}

function gatherFacts(repository: Repository, log: string) {
  return repository.branches().map(async ({ tipOf }): Promise<WriteFacts> => ({
    now: new Date(),
    nextId: (await import('ulid')).monotonicFactory(),
    headOf: (branch) => {
      const { ref, commit = '' } = tipOf(branch) ?? {};
      return ref === `refs/heads/${branch}` && /^[\da-f]+$/.test(commit) ? commit : undefined;
    },
    isFile: (path) => fileAt(repository.files, repository.mainRoot, path).unwrapOr(null) !== null,
    lineCount: countLines(log),
  }));
}

/** A mission with a branch of its own is ahead of its target, and any other must not be behind it. */
async function checkTarget({ repository, home }: Transaction, status: Status, mission: Mission) {
  const name = mission.targetBranch;
  if (home.source.kind !== 'checkout' || name === null || name === status.branch) return ok();
  const { tipOf, worktrees } = await repository.branches().unwrapOr(NO_BRANCHES);
  const tip = tipOf(name);
  const text = tip && (await committedText(status, `${tip.commit}:${pathIn(status, LOG_FILE)}`));
  const isCheckedOut = worktrees.some(({ branch }) => branch === name);
  return checkNotBehind(status.checkout.path, mission.log, { name, text, isCheckedOut });
}

/** Adds to a mission's live log what `plan` gives for the mission as it is under the lock. */
export function append<Planned extends Appendix, E>(
  repository: Repository,
  path: MissionPath,
  options: WriteOptions,
  plan: (
    mission: Mission,
    facts: WriteFacts,
    transaction: Transaction,
  ) => Result<Planned, E> | ResultAsync<Planned, E>,
): ResultAsync<{ planned: Planned; written: Written }, E | TransactionError> {
  return transact(repository, path, options, (transaction) =>
    safeTry(async function* () {
      const { home, statusOf } = transaction;
      if (home.refusal) return err(home.refusal);
      const status = yield* statusOf(home.live).andThrough(checkNoOperation);
      const onDisk = (yield* home.live.log)?.text ?? '';
      const cut = await findCutLines(status, onDisk);
      const before = appendLines(onDisk, cut);
      const mended = cut ? parseStoredLog(home.live.folder.nameOf(LOG_FILE), before) : undefined;
      const mission = yield* loadMission(home, mended);
      yield* await checkTarget(transaction, status, mission);
      const facts = yield* gatherFacts(transaction.repository, before);
      const planned = yield* await plan(mission, facts, transaction);

      const { text, rows, newFiles = [] } = planned;
      const action = text === '' ? 'commit pending rows' : (planned.action ?? actionOf(rows));
      const log = { text: appendLines(before, text), rows: joinLogs(mission.log, rows) };
      const edits: Edit[] = [];
      // Spec Kitty 3.2 looks for a coordinated mission's reviews in the main checkout alone.
      const isApart = newFiles.length > 0 && home.plan !== home.live;
      if (isApart && mission.dialect === '3.2') {
        const main = yield* statusOf(home.plan).andThrough(checkNoOperation);
        edits.push({ copy: home.plan, status: main, action, log: null, newFiles });
      }
      if (text || cut || (options.commit !== false && (await hasUncommittedRows(status, onDisk))))
        edits.push({ copy: home.live, status, action, log, newFiles });
      const afterwards = async () => {
        await clearReviewLocks(transaction.repository, mission, rows);
        await updateClaimBases(status.checkout, mission, rows);
      };
      return ok({ edits, afterwards, planned, cut });
    }),
  ).map(({ planned: { planned, cut }, stored }) => {
    const diagnostics = [...restoredRows(cut), ...stored.diagnostics];
    return { planned, written: { ...stored, diagnostics, rows: planned.rows } };
  });
}
