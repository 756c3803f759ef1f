import { join } from 'node:path';
import { errAsync, ok, okAsync, type Result, type ResultAsync } from 'neverthrow';
import { instantOf, type Instant } from '../../input/instant.js';
import { DATA_LIMIT } from '../../input/limits.js';
import { inFile, type Problem } from '../../input/problem.js';
import { isSafeSegment } from '../../input/text.js';
import { EMPTY_LOG } from '../../log/parse-log.js';
import { findMission } from '../../mission/identity.js';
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
import { readIdentities, type LocatedIdentity } from '../mission/identities.js';
import { missionDirectory, MISSIONS_FOLDER, readMeta } from '../mission/locate.js';
import { findArtifactFolders } from '../mission/log-home.js';
import { loadMissionAt, type LoadedMission, type ReadError } from '../mission/read-mission.js';
import { openSite, type Site } from '../project/site.js';
import {
  transact,
  type Change,
  type TransactionError,
  type WriteOptions,
} from '../write/transaction.js';

const refOf = ({ id, slug, directory }: LocatedIdentity): MissionRef => ({
  id: id ?? '',
  slug,
  directory,
});

/** Looks in today's place, then in the founding one. */
function findRecord(site: Site, mission: MissionRef): RetrospectiveOutcome | undefined {
  const files = site.newFiles();
  const founding = isSafeSegment(mission.id)
    ? [join(site.mainRoot, '.kittify', 'missions', mission.id)]
    : [];
  for (const folder of [
    ...findArtifactFolders({ site, directory: mission.directory }, files),
    ...founding,
  ]) {
    const path = join(folder, RECORD_FILE);
    const checked = files
      .text(path, DATA_LIMIT)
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

function inspect(site: Site, mission: MissionRef): ResultAsync<RetrospectiveOutcome, ReadError> {
  const record = findRecord(site, mission);
  if (record) return okAsync(record);
  return loadMissionAt({ site, directory: mission.directory })
    .map((loaded) => withoutRecord(mission, missingArtifacts(loaded.mission)))
    .orElse((error) =>
      'badLines' in error
        ? okAsync(withoutRecord(mission, [`a log that reads (${error.message})`]))
        : errAsync(error),
    );
}

/** Where a mission stands with its retrospective. `handle` is read as `findMission` reads it. */
export function readRetrospective(
  root: string,
  handle: string,
): ResultAsync<RetrospectiveOutcome, ReadError> {
  return openSite(root)
    .andThrough((site) => {
      // A folder of that name whose meta.json is broken would otherwise just be "not found".
      const files = site.newFiles();
      return isSafeSegment(handle)
        ? readMeta({ site, directory: missionDirectory(site, files, handle) }, files)
        : ok();
    })
    .andThen((site) =>
      readIdentities(site, site.newFiles()).map((missions) => ({ site, missions })),
    )
    .asyncAndThen(({ site, missions }) =>
      findMission(missions, typeof handle === 'string' ? handle : '').match<
        ResultAsync<RetrospectiveOutcome, ReadError>
      >(
        (mission) => inspect(site, refOf(mission)),
        ({ code: kind, candidates }) =>
          okAsync(
            kind === 'mission-ambiguous'
              ? { kind, handle, candidates: candidates.map(refOf) }
              : { kind, handle },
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
): Result<Change & { outcome: RetrospectiveOutcome }, Problem<'invalid-request'>> {
  const mission = refOf(loaded.mission);
  const outcome =
    findRecord(loaded.site, mission) ?? withoutRecord(mission, missingArtifacts(loaded.mission));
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
  return readRetrospective(root, handle).andThen((outcome) =>
    outcome.kind === 'missing'
      ? transact(outcome.mission.directory, options, (loaded, { now, nextId }) =>
          planCreation(loaded, { author, now: instantOf(now) as Instant, eventId: nextId() }),
        ).map(({ change }) => change.outcome)
      : okAsync(outcome),
  );
}
