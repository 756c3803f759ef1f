import type { Result } from 'neverthrow';
import { DISPLAY_LANES } from '../lane/lane.js';
import { isAtWork } from '../log/rule-set.js';
import { isNumberedId } from '../log/wp-id.js';
import { buildMission } from '../mission/build.js';
import { dependencyGraphOf } from '../mission/dependency-graph.js';
import { LOG_FILE, MISSIONS_FOLDER, SNAPSHOT_FILE } from '../mission/layout.js';
import { workPackageOf, type Mission } from '../mission/mission.js';
import { quote, type Problem } from '../problem/problem.js';
import { isSafeSegment } from '../text/segment.js';
import { planWrite } from '../write/plan.js';
import { invalidWPId } from '../write/refusal.js';
import type { WriteRequest } from '../write/requests.js';
import { refreshSnapshot } from '../write/snapshot.js';
import { describe, plannedFiles, type Described } from './description.js';
import type { TestMissionOptions, TestWorkPackages } from './description.js';
import { routeOf } from './route.js';

const START_MS = Date.UTC(2026, 0, 1);
const MINUTE_MS = 60_000;

function impossible(cause: string): never {
  throw new Error(`This test mission cannot exist. ${cause}`);
}

const orThrow = <T>(result: Result<T, Problem>): T =>
  result.isOk() ? result.value : impossible(result.error.message);

function checkSpelling({ id, lane }: Described): void {
  if (!isNumberedId(id)) impossible(invalidWPId(id).message);
  if (!DISPLAY_LANES.includes(lane))
    impossible(`${id} cannot be ${quote(lane)}. Use one of: ${DISPLAY_LANES.join(', ')}.`);
}

/** Dependencies come first, and work that stays under way comes last, since it occupies its workspace. */
function inWorkingOrder(wps: readonly Described[], planned: Mission): Described[] {
  const { order, problems } = dependencyGraphOf(planned);
  const [problem] = [...planned.diagnostics, ...problems];
  if (problem) impossible(problem.message);
  const places = new Map<string, number>(order.map((id, index) => [id, index]));
  const placeOf = ({ id, lane }: Described) =>
    (places.get(id) ?? 0) + (isAtWork(lane) ? wps.length : 0);
  return wps.toSorted((a, b) => placeOf(a) - placeOf(b));
}

function play(workPackages: TestWorkPackages, options: TestMissionOptions | undefined) {
  const { folder = '001-test', meta, specKittyVersion } = { ...options };
  if (!isSafeSegment(folder)) impossible(`${quote(folder)} is no name for a folder.`);
  const wps = describe(workPackages);
  wps.forEach(checkSpelling);
  const idOf = (serial: number) => `01KDVDNA${String(serial).padStart(18, '0')}`;
  const identity = { mission_id: idOf(0), mission_slug: folder, mission_type: 'software-dev' };
  const files = plannedFiles(wps, { ...identity, ...meta });
  const directory = `${MISSIONS_FOLDER}/${folder}`;
  const read = () => orThrow(buildMission({ directory, files, specKittyVersion }));

  let [mission, serial] = [read(), 0];
  // Spec Kitty 4 merges no approval that names no commit.
  const headOf = mission.dialect === '4' ? () => '0'.repeat(40) : undefined;
  const seed: WriteRequest = { kind: 'seed', actor: 'planner' };
  for (const [step, request] of [
    seed,
    ...inWorkingOrder(wps, mission).flatMap(routeOf),
  ].entries()) {
    const facts = {
      now: new Date(START_MS + step * MINUTE_MS),
      nextId: () => idOf(++serial),
      headOf,
    };
    files[LOG_FILE] = (files[LOG_FILE] ?? '') + orThrow(planWrite(mission, request, facts)).text;
    mission = read();
  }
  for (const { id, lane, holder } of wps) {
    if (holder !== undefined && !workPackageOf(mission, id)?.claim)
      impossible(`${id} is ${lane}, where nobody holds a work package. Leave its holder out.`);
  }
  return { mission, files };
}

/**
 * A mission whose work packages have reached the given lanes by legal, unforced moves, with the same
 * times and ids on every run. It throws if no such mission can exist.
 *
 * @example
 * ```ts
 * import { Lane, nextStep } from 'worklanes';
 * import { testMission } from 'worklanes/testing';
 *
 * const mission = testMission({
 *   WP01: Lane.Approved,
 *   WP02: { lane: Lane.InProgress, dependencies: ['WP01'], holder: 'ann' },
 * });
 * console.log(nextStep(mission).wpId, mission.workPackages[1]?.claim?.holder); // WP02 ann
 * ```
 */
export function testMission(workPackages: TestWorkPackages, options?: TestMissionOptions): Mission {
  return play(workPackages, options).mission;
}

/** The files of the same mission as {@link testMission} gives, by their paths from a project's root. */
export function testMissionFiles(
  workPackages: TestWorkPackages,
  options?: TestMissionOptions,
): Record<string, string> {
  const { mission, files } = play(workPackages, options);
  const specKittyVersion = options?.specKittyVersion ?? null;
  files[SNAPSHOT_FILE] = refreshSnapshot(null, mission.log, { label: mission, specKittyVersion });
  const metadata = `spec_kitty:\n  version: ${JSON.stringify(specKittyVersion)}\n  schema_version: 3\n`;
  return {
    ...(specKittyVersion !== null && { '.kittify/metadata.yaml': metadata }),
    ...Object.fromEntries(
      Object.entries(files).map(([path, text]) => [`${mission.directory}/${path}`, text]),
    ),
  };
}
