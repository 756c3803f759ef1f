import { err, ok, type Result } from 'neverthrow';
import { listSome, quote, type Problem } from '../problem/problem.js';
import { isSafeSegment } from '../text/segment.js';
import { mid8Of, withoutMid8, withoutNumber, type MissionIdentity } from './identity.js';

/** A handle names no mission, or several. */
export type HandleError<M> = Problem<
  'mission-not-found' | 'mission-ambiguous',
  { readonly candidates: readonly M[] }
>;

/** The first rule that some mission matches decides. */
const HANDLE_RULES: readonly ((handle: string, mission: MissionIdentity) => boolean)[] = [
  (handle, { folder }) => folder === handle,
  (handle, { id }) => id === handle,
  (handle, mission) => mid8Of(mission) === handle,
  (handle, { folder }) => withoutNumber(folder) === handle,
  (handle, { folder }) => /^\d{3}(?=-)/.exec(folder)?.[0] === handle,
  (handle, { folder }) => withoutMid8(folder) === handle,
  (handle, { folder }) => withoutMid8(withoutNumber(folder)) === handle,
  (handle, { coordination }) => coordination?.folder === handle,
];

/**
 * Finds a mission by its folder, its id, the id's first 8 characters, the folder's `NNN`, or the
 * folder without that number or without the id at its end. Letter case counts.
 */
export function findMission<M extends MissionIdentity>(
  missions: readonly M[],
  handle: string,
): Result<M, HandleError<M>> {
  for (const matches of HANDLE_RULES) {
    const candidates = missions.filter((mission) => matches(handle, mission));
    const [only, ...others] = candidates;
    if (only && others.length === 0) return ok(only);
    if (only) {
      const folders = listSome(candidates.map(({ folder }) => folder));
      return err({
        code: 'mission-ambiguous',
        message: `${quote(handle)} matches ${folders}. Use a mission's full id.`,
        candidates,
      });
    }
  }
  return err({
    code: 'mission-not-found',
    message: `No mission matches ${quote(handle)}. Use its id or its folder's name.`,
    candidates: [],
  });
}

/** Every handle that may name a mission. Spec Kitty names its lock after the one that was typed. */
export function handlesOf(mission: MissionIdentity): string[] {
  const { folder, slug, id, coordination } = mission;
  const names = [folder, slug].flatMap((name) => [
    name,
    withoutMid8(name),
    withoutNumber(name),
    withoutMid8(withoutNumber(name)),
  ]);
  const others = [id, mid8Of(mission), coordination?.folder, /^\d{3}(?=-)/.exec(folder)?.[0]];
  return [...new Set([...names, ...others.filter(isSafeSegment)])];
}
