import { StringDecoder } from 'node:string_decoder';
import { join } from 'node:path';
import { err, ok, safeTry, type ResultAsync } from 'neverthrow';
import { mendLog } from '../../check/mend.js';
import { checkStatus } from '../../check/status.js';
import { LOG_LIMIT } from '../../format/limits.js';
import { appendLines } from '../../log/lines.js';
import type { MergeError } from '../../log/merge.js';
import type { EventLog } from '../../log/rows.js';
import { LOG_FILE, SNAPSHOT_FILE } from '../../mission/layout.js';
import { inFile } from '../../problem/problem.js';
import type { FileResult } from '../files/content.js';
import { operationIn } from '../git/operation.js';
import { parseStoredLog } from '../mission/copy.js';
import { openFolder } from '../mission/open.js';
import { withSession, type Session, type WriteOptions } from '../write/session.js';
import { snapshotFor, store, type NewFile, type NewState, type Stored } from '../write/store.js';
import { committedLogOf, type TransactionError } from '../write/transaction.js';
import { rowsOnlyInSides, unmergedIn } from './unmerged.js';

/** What {@link repairMission} did. */
export interface Repaired extends Stored {
  /** Empty when there was nothing to do. `lost-rows` are committed rows that the file lacked. */
  readonly mended: readonly ('conflict' | 'torn-line' | 'lost-rows' | 'status')[];
  /** The files that now hold a torn line. */
  readonly setAside: readonly string[];
}

/** Why a mission was not repaired. The files are as they were, unless the code is `restore-failed`. */
export type RepairError = TransactionError | MergeError;

interface Repair extends Pick<Repaired, 'mended' | 'setAside'> {
  readonly session: Session;
  readonly state: NewState;
}

/** A line may break off inside a character. Those last bytes are spelled out, as in `\xe2\x82`. */
function tornLineFile({ survey: { files }, open }: Session, start: number): FileResult<NewFile> {
  const { directory } = open.home.log;
  const nameOf = (number: number) => `status.events.torn-${number}.txt`;
  let number = 1;
  while (files.has(join(directory, nameOf(number)))) number++;
  return files.bytes(join(directory, LOG_FILE), LOG_LIMIT).map((bytes) => {
    const log = bytes ?? Buffer.alloc(0);
    const whole = new StringDecoder().write(log.subarray(start));
    const rest = log.toString('hex', start + Buffer.byteLength(whole)).replace(/../g, '\\x$&');
    return { path: nameOf(number), text: whole + rest, isLocal: true };
  });
}

/** Where writes go to another copy, this one gets a new `status.json` only if the old one is wrong. */
function isSnapshotStale(session: Session, log: EventLog, isLive: boolean): boolean {
  const stored = session.open.home.log.place.folder.text(SNAPSHOT_FILE, LOG_LIMIT).unwrapOr('');
  return isLive
    ? snapshotFor(session, stored, log) !== stored &&
        (stored !== null || log.transitions.length > 0)
    : checkStatus(stored, log).some(({ severity }) => severity === 'error');
}

function planRepair(session: Session, isLive: boolean): ResultAsync<Repair[], RepairError> {
  const {
    open: { home },
    bench,
  } = session;
  const { folder } = home.log.place;
  const file = folder.nameOf(LOG_FILE);
  return safeTry<Repair[], RepairError>(async function* () {
    const stored = yield* folder.text(LOG_FILE, LOG_LIMIT);
    if (stored === null) return ok([]);
    const {
      text: whole,
      hadConflict,
      beforeTorn,
    } = yield* mendLog(stored).mapErr((error) => inFile(file, error));
    const unmerged = yield* unmergedIn(session);
    const isMidway =
      unmerged.length > 0 ||
      (await operationIn(bench.read, bench.repository, bench.checkout)) !== undefined;
    const findLost = () =>
      isMidway
        ? rowsOnlyInSides(session, unmerged, whole)
        : committedLogOf(session, whole).map(({ lost }) => lost);
    const lost = home.access === 'writable' ? yield* findLost() : '';
    const log = yield* parseStoredLog(file, appendLines(whole, lost));
    const needs = {
      conflict: hadConflict,
      'torn-line': beforeTorn !== null,
      'lost-rows': lost !== '',
      status: isSnapshotStale(session, log.rows, isLive),
    };
    const mended = (Object.keys(needs) as (keyof typeof needs)[]).filter((kind) => needs[kind]);
    if (mended.length === 0) return ok([]);
    if (home.access === 'read-only') return err(home.refusal);
    const newFiles =
      beforeTorn === null ? [] : [yield* tornLineFile(session, Buffer.byteLength(beforeTorn))];
    const state = { subject: `repair ${mended.join(', ')}`, log, newFiles, isMidway };
    return ok([
      { session, state, mended, setAside: newFiles.map(({ path }) => folder.nameOf(path)) },
    ]);
  });
}

/**
 * Resolves conflict markers in the log by keeping the rows of both sides, sets a torn last line aside
 * in a file, and rebuilds `status.json`. It refuses any other damage. It mends the folder that you
 * give, and the live copy if that is elsewhere. During a merge or rebase it commits and stages nothing.
 *
 * @example
 * ```ts
 * import { repairMission } from 'worklanes/node';
 *
 * const repaired = await repairMission('kitty-specs/001-garden-shed');
 * if (repaired.isOk()) console.log(repaired.value.mended); // [ 'status' ]
 * ```
 */
export function repairMission(
  directory: string,
  options?: WriteOptions,
): ResultAsync<Repaired, RepairError> {
  return withSession(directory, { ...options }, (live) =>
    safeTry<Repaired, RepairError>(async function* () {
      const open = yield* openFolder(live.survey, live.given);
      const isWritable = live.open.home.access === 'writable';
      const isSameFolder = open?.directory === live.open.home.log.directory;
      const own = open &&
        !(isWritable && isSameFolder) && { ...live, open, bench: live.benchAt(open.directory) };
      const repairs = [
        ...(own ? yield* planRepair(own, !isWritable) : []),
        ...(own && isSameFolder ? [] : yield* planRepair(live, isWritable)),
      ];
      const stored: Stored[] = [];
      for (const { session, state } of repairs) stored.push(yield* store(session, state));
      return ok({
        mended: [...new Set(repairs.flatMap(({ mended }) => mended))],
        setAside: repairs.flatMap(({ setAside }) => setAside),
        committed: stored.some(({ committed }) => committed),
        diagnostics: stored.flatMap(({ diagnostics }) => diagnostics),
      });
    }),
  );
}
