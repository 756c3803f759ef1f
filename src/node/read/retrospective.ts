import { join } from 'node:path';
import { err, ok, type Result, type ResultAsync } from 'neverthrow';
import { DATA_LIMIT } from '../../format/limits.js';
import { inFile } from '../../problem/problem.js';
import { missingArtifacts, refOf, unmatchedHandle } from '../../retrospective/outcome.js';
import type { RetrospectiveOutcome } from '../../retrospective/outcome.js';
import { checkRecord, RECORD_FILE } from '../../retrospective/record.js';
import { isSafeSegment } from '../../text/segment.js';
import { locateByHandle } from '../locate/handle.js';
import { artifactFolders, type MissionHome } from '../locate/home.js';
import { folderOnDisk } from '../repository/folder.js';
import { withRepository, type Repository } from '../repository/repository.js';
import { loadMission, type LoadError } from './mission.js';

/** Looks in the mission's folder, then under `.kittify/missions`, where older versions put the record. */
export function retrospectiveOf(
  { files, mainRoot }: Repository,
  home: MissionHome,
  load = () => loadMission(home),
): Result<RetrospectiveOutcome, LoadError> {
  const mission = refOf({ ...home.meta.identity, directory: home.plan.directory });
  const older = isSafeSegment(mission.id)
    ? [folderOnDisk(files, join(mainRoot, '.kittify', 'missions', mission.id))]
    : [];
  for (const folder of [...artifactFolders(home), ...older]) {
    const path = folder.nameOf(RECORD_FILE);
    const checked = folder
      .text(RECORD_FILE, DATA_LIMIT)
      .andThen((text) => (text === null ? ok(null) : checkRecord(text)));
    if (checked.isErr())
      return ok({ kind: 'malformed', mission, path, detail: inFile(path, checked.error).message });
    if (checked.value !== null) return ok({ kind: 'found', mission, path });
  }
  const absent = { mission, path: join(mission.directory, RECORD_FILE) };
  return load()
    .map(missingArtifacts)
    .orElse((error) =>
      'badLines' in error ? ok([`a log that reads (${error.message})`]) : err(error),
    )
    .map((missing) =>
      missing.length > 0
        ? { kind: 'insufficient', ...absent, missing }
        : { kind: 'missing', ...absent },
    );
}

/** The outcome for a handle, and the path within `kitty-specs` of the mission that it names. */
export function findRetrospective(
  repository: Repository,
  handle: string,
): ResultAsync<{ outcome: RetrospectiveOutcome; path?: string }, LoadError> {
  return locateByHandle(repository, typeof handle === 'string' ? handle : '')
    .andThen(({ home, path }) =>
      retrospectiveOf(repository, home).map((outcome) => ({ outcome, path })),
    )
    .orElse((error) =>
      'candidates' in error ? ok({ outcome: unmatchedHandle(handle, error) }) : err(error),
    );
}

/** Where a mission stands with its retrospective. `handle` is read as `findMission` reads it. */
export function readRetrospective(
  root: string,
  handle: string,
): ResultAsync<RetrospectiveOutcome, LoadError> {
  return withRepository(root, (repository) =>
    findRetrospective(repository, handle).map(({ outcome }) => outcome),
  );
}
