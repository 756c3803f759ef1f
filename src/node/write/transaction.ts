import { join } from 'node:path';
import { err, ok, safeTry, type Result, type ResultAsync } from 'neverthrow';
import { appendLines, missingRows } from '../../log/lines.js';
import type { EventLog } from '../../log/rows.js';
import { LOG_FILE } from '../../mission/layout.js';
import { countLines } from '../../text/lines.js';
import { joinLogs, type WritePlan } from '../../write/plan.js';
import type { WriteFacts } from '../../write/requests.js';
import { versionOf } from '../../write/settings.js';
import type { GitError } from '../git/run.js';
import { parseStoredLog } from '../mission/copy.js';
import { loadMission, type LoadedMission, type LoadError } from '../mission/read-mission.js';
import type { Survey } from '../mission/survey.js';
import { readMetadata } from '../project/settings.js';
import { fileAt } from '../review/resolve.js';
import { readCommittedLog, type CommittedLog } from './lost-rows.js';
import { clearReviewLocks } from './review-lock.js';
import { withSession, type Session, type SessionError, type WriteOptions } from './session.js';
import {
  checkNoOperation,
  store,
  wasInterrupted,
  type NewFile,
  type Stored,
  type StoreError,
} from './store.js';

/** What a write did. */
export interface Written extends Stored {
  /** The rows that it appended. None when there was nothing to do. */
  readonly rows: EventLog;
}

/** Why a write could not be carried out. The files are as they were, unless the code is `restore-failed`. */
export type TransactionError = LoadError | SessionError | StoreError;

/** A plan, with the files that go along with its rows. */
export interface PlannedWrite extends WritePlan {
  readonly subject: string;
  readonly newFiles?: readonly NewFile[];
}

/** What a planner gets: the mission under its lock, and the facts that pure code cannot gather. */
export type Planner<Planned, E> = (
  loaded: LoadedMission,
  facts: WriteFacts,
  survey: Survey,
) => Result<Planned, E> | ResultAsync<Planned, E>;

/** Without a commit to make, a write can do without git. */
export function committedLogOf(
  { open, bench, options, survey }: Session,
  text: string,
): ResultAsync<CommittedLog, GitError> {
  const file = join(open.home.log.directory, LOG_FILE);
  return readCommittedLog(
    bench,
    survey.files.locate(file).unwrapOr({ path: file }).path,
    text,
  ).orElse((error) =>
    error.code === 'git-not-found' && options.commit === false
      ? ok({ head: undefined, text: null, lost: '' })
      : err(error),
  );
}

function gatherFacts(survey: Survey, log: string): ResultAsync<WriteFacts, GitError> {
  return survey.branches().map(async ({ tipOf }) => {
    const { monotonicFactory } = await import('ulid');
    return {
      now: new Date(),
      nextId: monotonicFactory(),
      specKittyVersion: versionOf(readMetadata(survey)),
      headOf: (branch) => {
        const tip = tipOf(branch);
        return tip?.ref === `refs/heads/${branch}` && /^[\da-f]+$/.test(tip.commit)
          ? tip.commit
          : undefined;
      },
      isFile: (reference) =>
        fileAt(survey, survey.site.mainRoot, reference).unwrapOr(null) !== null,
      lineCount: countLines(log),
    };
  });
}

/** The one way in which a mission's log grows: lock, read, plan, write, commit, all under the CLI's lock. */
export function transact<Planned extends PlannedWrite, E>(
  directory: string,
  options: WriteOptions,
  plan: Planner<Planned, E>,
): ResultAsync<{ planned: Planned; written: Written }, E | TransactionError> {
  return withSession(directory, options, (session) =>
    safeTry<{ planned: Planned; written: Written }, E | TransactionError>(async function* () {
      const { open, survey, bench } = session;
      if (open.home.access === 'read-only') return err(open.home.refusal);
      yield* checkNoOperation(bench);
      const onDisk = yield* open.home.log.place.log;
      const committed = yield* committedLogOf(session, onDisk?.text ?? '');
      const file = open.home.log.place.folder.nameOf(LOG_FILE);
      const before = appendLines(onDisk?.text ?? '', committed.lost);
      const loaded = yield* loadMission(
        open,
        committed.lost === '' ? undefined : parseStoredLog(file, before),
      );

      const planned = yield* await plan(loaded, yield* gatherFacts(survey, before), survey);
      const { rows, newFiles = [] } = planned;
      const isUncommitted = () =>
        options.commit !== false &&
        (missingRows(before, committed.text ?? '').length > 0 || wasInterrupted(bench));
      if (planned.text === '' && committed.lost === '' && !isUncommitted())
        return ok({ planned, written: { rows, committed: false, diagnostics: [] } });
      const log = {
        text: appendLines(before, planned.text),
        rows: joinLogs(loaded.mission.log, rows),
      };
      const subject = planned.text === '' ? 'commit pending rows' : planned.subject;
      const stored = yield* store(session, { subject, log, newFiles });
      await clearReviewLocks(survey, loaded.mission, rows);
      return ok({ planned, written: { ...stored, rows } });
    }),
  );
}
