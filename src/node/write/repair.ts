import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { err, ok, safeTry, type ResultAsync } from 'neverthrow';
import { mendLog, mendsOf, withLostLines, withSides } from '../../check/mend.js';
import { LOG_LIMIT } from '../../format/limits.js';
import type { MergeError } from '../../log/merge.js';
import type { RemovedRows } from '../../log/removals.js';
import { isArchivePath, LOG_FILE } from '../../mission/layout.js';
import { inFile, type Problem } from '../../problem/problem.js';
import { missionArchived } from '../../write/refusal.js';
import type { Files } from '../files/files.js';
import { committedText } from '../git/history.js';
import { isMidway, pathIn, type Status } from '../git/status.js';
import { directoryOf, withProjectOf } from '../locate/address.js';
import { parseStoredLog } from '../locate/copy.js';
import { locateFolder, type MissionHome } from '../locate/home.js';
import { findCutLines } from './beside-the-cli.js';
import { snapshotOf, type Edit, type Transaction } from './edit.js';
import { transact, type Stored } from './transaction.js';
import type { TransactionError, WriteOptions } from './transaction.js';

/** What {@link repairMission} did. */
export interface Repaired extends Stored {
  /**
   * Empty when no file had to change. `lost-rows` are committed rows that the file lacked, and
   * `removed-rows` are those that a merge leaves out.
   */
  readonly mended: readonly ('conflict' | 'torn-line' | 'lost-rows' | 'removed-rows' | 'status')[];
  /** The files that now hold a torn line. */
  readonly setAside: readonly string[];
}

/** How to repair a mission. */
export interface RepairOptions extends WriteOptions {
  /** Settles the error `rows-removed`. During a revert or a cherry-pick it is `drop` by default. */
  readonly removed?: RemovedRows | undefined;
}

/** Why a mission was not repaired. The files are as they were, unless the code is `restore-failed`. */
export type RepairError = TransactionError | MergeError | Problem<'mission-read-only'>;

/** A line may break off inside a character. Those last bytes are spelled out, as in `\xe2\x82`. */
function tornLineFile(files: Files, directory: string, start: number) {
  const nameOf = (number: number) => `status.events.torn-${number}.txt`;
  let number = 1;
  while (files.has(join(directory, nameOf(number)))) number++;
  return files.bytes(join(directory, LOG_FILE), LOG_LIMIT).map((bytes) => {
    const log = bytes ?? Buffer.alloc(0);
    const whole = new StringDecoder().write(log.subarray(start));
    const rest = log.toString('hex', start + Buffer.byteLength(whole)).replace(/../g, '\\x$&');
    return { path: nameOf(number), text: whole + rest };
  });
}

async function complete(status: Status, text: string, removed: RemovedRows | undefined) {
  const log = status.files.get(pathIn(status, LOG_FILE));
  if (log?.kind !== 'unmerged')
    return ok(withLostLines(text, isMidway(status) ? '' : await findCutLines(status, text)));
  const read = async (blob: string | null) => blob && committedText(status, blob);
  const [base, ...sides] = await Promise.all([log.base, ...log.sides].map(read));
  // These two replay one commit, so a row that a side lacks was either undone or never asked for.
  const isReplay = status.operation === 'revert' || status.operation === 'cherry-pick';
  const texts = { base: base ?? '', sides: sides.filter((side) => side !== null) };
  return withSides(text, texts, removed ?? (isReplay ? 'drop' : undefined));
}

function planRepair(
  transaction: Transaction,
  { live: copy, refusal }: MissionHome,
  isLive: boolean,
  removed: RemovedRows | undefined,
): ResultAsync<(Edit & Pick<Repaired, 'mended'>)[], RepairError> {
  const { repository, statusOf } = transaction;
  const file = copy.folder.nameOf(LOG_FILE);
  return safeTry(async function* () {
    const stored = yield* copy.folder.text(LOG_FILE, LOG_LIMIT);
    if (stored === null) return ok([]);
    const whole = yield* mendLog(stored).mapErr((error) => inFile(file, error));
    const { text, beforeTorn } = whole;
    const completed = refusal
      ? withLostLines(text, '')
      : yield* (await complete(yield* statusOf(copy), text, removed)).mapErr((error) =>
          inFile(file, error),
        );
    const log = yield* parseStoredLog(file, completed.text);
    const snapshot = yield* snapshotOf(transaction, copy, log.rows);
    const mended = mendsOf(whole, completed, log.rows, { ...snapshot, isLive });
    if (mended.length === 0) return ok([]);
    if (refusal) return err(refusal);
    if (isArchivePath(copy.directory)) return err(missionArchived(copy.directory));
    const status = yield* statusOf(copy);
    const newFiles =
      beforeTorn === null
        ? []
        : [yield* tornLineFile(repository.files, copy.directory, Buffer.byteLength(beforeTorn))];
    const action = isMidway(status) ? null : `repair ${mended.join(', ')}`;
    return ok([{ copy, status, action, log, newFiles, mended }]);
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
  options?: RepairOptions,
): ResultAsync<Repaired, RepairError> {
  return withProjectOf(directory, (opened, path) =>
    transact(opened, path, { ...options }, (transaction) =>
      safeTry(async function* () {
        const { repository, home } = transaction;
        const given = yield* locateFolder(repository, directoryOf(repository, path));
        const isSame = given?.live.directory === home.live.directory;
        const own = given && (!isSame || home.refusal) ? given : undefined;
        const plan = (copy: MissionHome, isLive: boolean) =>
          planRepair(transaction, copy, isLive, options?.removed);
        const edits = own ? yield* plan(own, home.refusal !== null) : [];
        if (!own || !isSame) edits.push(...(yield* plan(home, !home.refusal)));
        return ok({ edits });
      }),
    ),
  ).map(({ planned: { edits }, stored }) => ({
    ...stored,
    mended: [...new Set(edits.flatMap(({ mended }) => mended))],
    setAside: edits.flatMap(({ copy, newFiles }) =>
      newFiles.map(({ path }) => copy.folder.nameOf(path)),
    ),
  }));
}
