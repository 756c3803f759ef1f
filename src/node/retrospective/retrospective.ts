import { join } from 'node:path';
import { err, ok, type Result, type ResultAsync } from 'neverthrow';
import { DATA_LIMIT } from '../../format/limits.js';
import { EMPTY_LOG } from '../../log/parse-log.js';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import type { Mission } from '../../mission/mission.js';
import { inFile, type Problem } from '../../problem/problem.js';
import {
  missingArtifacts,
  type MissionRef,
  type RetrospectiveOutcome,
} from '../../retrospective/outcome.js';
import {
  checkRecord,
  planRecord,
  RECORD_FILE,
  type RecordAuthor,
} from '../../retrospective/record.js';
import { isSafeSegment } from '../../text/segment.js';
import { instantOf, type Instant } from '../../time/instant.js';
import { folderOnDisk } from '../mission/folder.js';
import { artifactFolders, type OpenMission } from '../mission/open.js';
import { loadMission, type LoadedMission, type LoadError } from '../mission/read-mission.js';
import { withSurvey } from '../mission/survey.js';
import { openByHandle } from '../project/lookup.js';
import { openSite } from '../project/site.js';
import type { WriteOptions } from '../write/session.js';
import { transact, type PlannedWrite, type TransactionError } from '../write/transaction.js';

const refOf = ({
  id,
  slug,
  directory,
}: Pick<Mission, 'id' | 'slug' | 'directory'>): MissionRef => ({
  id,
  slug,
  directory,
});

/** Looks in the mission's folder, then under `.kittify/missions`, where older versions put it. */
function findRecord(open: OpenMission, mission: MissionRef): RetrospectiveOutcome | undefined {
  const { site } = open;
  const founding = isSafeSegment(mission.id)
    ? [folderOnDisk(site.newFiles(), join(site.mainRoot, '.kittify', 'missions', mission.id))]
    : [];
  for (const folder of [...artifactFolders(open), ...founding]) {
    const path = folder.nameOf(RECORD_FILE);
    const checked = folder
      .text(RECORD_FILE, DATA_LIMIT)
      .andThen((text) => (text === null ? ok(null) : checkRecord(text)));
    if (checked.isErr())
      return { kind: 'malformed', mission, path, detail: inFile(path, checked.error).message };
    if (checked.value !== null) return { kind: 'found', mission, path };
  }
  return undefined;
}

function withoutRecord(mission: MissionRef, missing: readonly string[]): RetrospectiveOutcome {
  const path = join(mission.directory, RECORD_FILE);
  return missing.length > 0
    ? { kind: 'insufficient', mission, path, missing }
    : { kind: 'missing', mission, path };
}

function inspect(open: OpenMission): Result<RetrospectiveOutcome, LoadError> {
  const mission = refOf({ ...open.meta.identity, directory: open.directory });
  const record = findRecord(open, mission);
  if (record) return ok(record);
  return loadMission(open)
    .map((loaded) => withoutRecord(mission, missingArtifacts(loaded.mission)))
    .orElse((error) =>
      'badLines' in error
        ? ok(withoutRecord(mission, [`a log that reads (${error.message})`]))
        : err(error),
    );
}

/** Where a mission stands with its retrospective. `handle` is read as `findMission` reads it. */
export function readRetrospective(
  root: string,
  handle: string,
): ResultAsync<RetrospectiveOutcome, LoadError> {
  return openSite(root).asyncAndThen((site) =>
    withSurvey(site, (survey) =>
      openByHandle(survey, typeof handle === 'string' ? handle : '').match(
        inspect,
        (error): Result<RetrospectiveOutcome, LoadError> => {
          if (!('candidates' in error)) return err(error);
          const { code: kind, candidates } = error;
          return ok(
            kind === 'mission-ambiguous'
              ? { kind, handle, candidates: candidates.map(refOf) }
              : { kind, handle },
          );
        },
      ),
    ),
  );
}

/** Who creates the record, and how it is written. */
export interface CreateRetrospectiveOptions extends WriteOptions {
  /** An agent called `agent`, by default. */
  readonly author?: RecordAuthor | undefined;
}

/** Decides again under the lock, since another process may have got there first. */
function planCreation(
  loaded: LoadedMission,
  facts: { author: RecordAuthor; now: Instant; eventId: string },
): Result<PlannedWrite & { outcome: RetrospectiveOutcome }, Problem<'invalid-request'>> {
  const mission = refOf(loaded.mission);
  const outcome =
    findRecord(loaded, mission) ?? withoutRecord(mission, missingArtifacts(loaded.mission));
  const nothing = {
    outcome,
    text: '',
    rows: EMPTY_LOG,
    subject: 'create the retrospective record',
  };
  if (outcome.kind !== 'missing') return ok(nothing);
  const path = `${MISSIONS_FOLDER}/${loaded.mission.folder}/${RECORD_FILE}`;
  return planRecord(loaded.mission, { ...facts, path }).map(({ record, row }) => ({
    ...nothing,
    outcome: { ...outcome, kind: 'created' },
    text: row,
    newFiles: [{ path: RECORD_FILE, text: record }],
  }));
}

/**
 * Creates the minimal record when {@link readRetrospective} would say `missing`, and otherwise
 * gives that function's outcome. It never overwrites a record.
 */
export function createRetrospective(
  root: string,
  handle: string,
  options?: CreateRetrospectiveOptions,
): ResultAsync<RetrospectiveOutcome, TransactionError | Problem<'invalid-request'>> {
  const author = options?.author ?? { kind: 'agent', id: 'agent' };
  const create = ({ directory }: MissionRef) =>
    transact(directory, { ...options }, (loaded, { now, nextId }) =>
      planCreation(loaded, { author, now: instantOf(now) as Instant, eventId: nextId() }),
    ).map(({ planned }) => planned.outcome);
  return readRetrospective(root, handle).andThen((outcome) => {
    if (outcome.kind === 'missing') return create(outcome.mission);
    if (outcome.kind !== 'found') return ok(outcome);
    // An interrupted call may have left the record uncommitted. Where nothing can be written, none did.
    return create(outcome.mission).orElse((error) =>
      error.code === 'commit-failed' ? err(error) : ok(outcome),
    );
  });
}
