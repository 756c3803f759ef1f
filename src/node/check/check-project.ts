import { basename } from 'node:path';
import { ok, safeTry, type ResultAsync } from 'neverthrow';
import { checkInFolder } from '../../check/check-mission.js';
import { errorsFirst, unreadableFinding, type Finding } from '../../check/finding.js';
import { checkIdentities } from '../../check/identities.js';
import { citationsIn } from '../../check/references.js';
import type { Mission } from '../../mission/mission.js';
import { classifyReference } from '../../review/reference.js';
import { directoryOf } from '../locate/address.js';
import { locate, type MissionHome } from '../locate/home.js';
import { checkIsProject, walkMissions } from '../locate/listing.js';
import { loadMission, type LoadError, type ReadError } from '../read/mission.js';
import { resolveReference } from '../read/references.js';
import { findFeedback } from '../read/reviews.js';
import { withRepository, type Repository } from '../repository/repository.js';
import { compareLogs } from './earlier-logs.js';
import { findMovedBranches } from './moved-branches.js';

/** A finding of {@link checkProject}, which also reports the missions that cannot be read. */
export type ProjectFinding = Finding<Finding['code'] | LoadError['code']>;

/** What {@link checkProject} found. */
export interface ProjectCheck {
  /** Errors first. */
  readonly findings: readonly ProjectFinding[];
}

/** How to check a project. */
export interface CheckOptions {
  /**
   * A commit to compare with, such as the base of a pull request. Rows that it had and that have gone
   * are errors, and so are faults in the rows that were added since.
   */
  readonly since?: string | undefined;
}

async function findUnresolved(repository: Repository, home: MissionHome, mission: Mission) {
  const unresolved = [];
  for (const { reference, row, isStanding } of citationsIn(mission)) {
    const lead = isStanding
      ? await findFeedback(repository, home, mission, row.wpId).map(() => null)
      : await classifyReference(reference).asyncMap(
          async (read) => (await resolveReference(repository, read, home)).reason,
        );
    const reason = lead.isOk() ? lead.value : lead.error;
    if (reason) unresolved.push({ wpId: row.wpId, reference, reason });
  }
  return unresolved;
}

function check(
  repository: Repository,
  { since }: CheckOptions,
): ResultAsync<ProjectCheck, ReadError> {
  return safeTry(async function* () {
    const earlier = since === undefined ? undefined : yield* compareLogs(repository, since);
    const branches = repository.git ? (yield* repository.branches()).names : undefined;
    const missions: Mission[] = [];
    const found = yield* walkMissions(repository, 'files', async (path) => {
      const place = { folder: basename(path), directory: directoryOf(repository, path) };
      const home = await locate(repository, path, 'files');
      if (home.isErr()) return [unreadableFinding(place, home.error)];
      if (!home.value) return undefined;
      const mission = loadMission(home.value);
      if (mission.isErr()) return [unreadableFinding(place, mission.error)];
      missions.push(mission.value);
      const unresolved = await findUnresolved(repository, home.value, mission.value);
      const { live } = home.value;
      const movedBranches = await findMovedBranches(repository, mission.value);
      // A row that was added since may be older than an upgrade.
      const specKittyVersion = earlier?.version ?? home.value.project.version;
      const facts = {
        specKittyVersion,
        branches,
        movedBranches,
        unresolved,
        since: earlier?.paired.get(path),
      };
      return checkInFolder(mission.value, live.folder, live.log.unwrapOr(null)?.text, facts);
    });
    const findings = [...(earlier?.gone ?? []), ...found.flat(), ...checkIdentities(missions)];
    if (found.length + findings.length === 0) yield* checkIsProject(repository, 'files');
    return ok({ findings: errorsFirst(findings) });
  });
}

/**
 * Checks every mission under `<root>/kitty-specs`, as its files stand. It writes nothing.
 *
 * @example
 * ```ts
 * import { checkProject } from 'worklanes/node';
 *
 * const checked = await checkProject('.', { since: 'HEAD' });
 * if (checked.isErr()) throw new Error(checked.error.message);
 * console.log(checked.value.findings.some(({ severity }) => severity === 'error')); // false
 * ```
 */
export function checkProject(
  root: string,
  options?: CheckOptions,
): ResultAsync<ProjectCheck, ReadError> {
  return withRepository(root, (repository) => check(repository, { ...options }));
}
