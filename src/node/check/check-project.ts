import { basename, join } from 'node:path';
import { ok, ResultAsync, safeTry } from 'neverthrow';
import { checkMission, FOLLOW_MESSAGE } from '../../check/check-mission.js';
import { errorIf, errorsFirst, findingIn, type Finding } from '../../check/finding.js';
import { checkIdentities } from '../../check/identities.js';
import { checkNoneGone } from '../../check/rows.js';
import { LOG_LIMIT } from '../../format/limits.js';
import { LOG_FILE, MISSIONS_FOLDER, SNAPSHOT_FILE } from '../../mission/layout.js';
import type { Mission } from '../../mission/mission.js';
import { inFile } from '../../problem/problem.js';
import { resolveRevision } from '../git/revision.js';
import { isMissionFolder, type Revision } from '../mission/folder.js';
import { openFiles } from '../mission/open.js';
import { loadMission, type LoadError, type ReadError } from '../mission/read-mission.js';
import { withSurvey, type Survey } from '../mission/survey.js';
import {
  checkIsProject,
  foldersOnDisk,
  walkMissions,
  type ListFolders,
} from '../project/listing.js';
import { openSite } from '../project/site.js';
import { logsLeftOut, pairLogs, readEarlierLogs } from './earlier-logs.js';
import { gatherCheckFacts } from './facts.js';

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

function unreadableFinding(directory: string, error: LoadError): ProjectFinding {
  const { code, message, file, line } = inFile(directory, error);
  const isMendable = 'damage' in error && error.damage !== 'other';
  return {
    code,
    severity: 'error',
    mission: basename(directory),
    message,
    remedy: isMendable ? 'Mend it with repairMission.' : FOLLOW_MESSAGE,
    file: file ?? directory,
    ...(line !== undefined && { line }),
  };
}

/** For each mission's path, its log at the revision, and the findings for logs that have gone whole. */
function compareWith(survey: Survey, revision: Revision, folders: ListFolders) {
  const directoryOf = (path: string) => join(survey.site.root, MISSIONS_FOLDER, path);
  const presentLog = (path: string) =>
    isMissionFolder(survey.files.list(directoryOf(path)).unwrapOr([]))
      ? ([
          path,
          survey.files.text(join(directoryOf(path), LOG_FILE), LOG_LIMIT).unwrapOr(null) ??
            undefined,
        ] as const)
      : undefined;
  return ResultAsync.combine([
    readEarlierLogs(survey, revision),
    walkMissions(folders, presentLog),
    logsLeftOut(survey),
  ]).map(([earlier, present, leftOut]) => {
    const { paired, unpaired } = pairLogs(earlier, new Map(present));
    const gone = [...unpaired]
      .filter(([path]) => !leftOut.has(`${path}/${LOG_FILE}`))
      .flatMap(([path, text]) =>
        checkNoneGone(text, '').map((fault) =>
          findingIn({ folder: basename(path), directory: directoryOf(path) }, fault),
        ),
      );
    return { paired, gone };
  });
}

function check(survey: Survey, { since }: CheckOptions): ResultAsync<ProjectCheck, ReadError> {
  const { site } = survey;
  return safeTry<ProjectCheck, ReadError>(async function* () {
    const folders = foldersOnDisk(survey, [site.root]);
    const earlier =
      since === undefined
        ? undefined
        : yield* resolveRevision(site, since).andThen((revision) =>
            compareWith(survey, revision, folders),
          );
    const branches = site.repository ? (yield* survey.branches()).names : undefined;
    const missions: Mission[] = [];
    const checkAt = async (path: string): Promise<ProjectFinding[] | undefined> => {
      const loaded = await openFiles(survey, path).andThen((open) =>
        open ? loadMission(open) : ok(undefined),
      );
      if (loaded.isErr())
        return [unreadableFinding(join(site.root, MISSIONS_FOLDER, path), loaded.error)];
      if (!loaded.value) return undefined;
      const { mission } = loaded.value;
      missions.push(mission);
      const { unreadable, ...facts } = await gatherCheckFacts(loaded.value, survey);
      const findings = checkMission(mission, {
        ...facts,
        branches,
        since: earlier?.paired.get(path),
      });
      return [
        ...unreadable.map((error) => ({
          ...unreadableFinding(mission.directory, error),
          severity: errorIf(basename(error.file ?? '') === SNAPSHOT_FILE),
        })),
        // A file that cannot be read is not missing as well.
        ...findings.filter(({ file }) => !unreadable.some((error) => error.file === file)),
      ];
    };
    const found = yield* walkMissions(folders, checkAt);
    const findings = [...(earlier?.gone ?? []), ...found.flat(), ...checkIdentities(missions)];
    if (found.length + findings.length === 0) yield* checkIsProject(survey, [site.root]);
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
  return openSite(root).asyncAndThen((site) =>
    withSurvey(site, (survey) => check(survey, { ...options })),
  );
}
