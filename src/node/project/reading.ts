import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { err, ok, type Result } from 'neverthrow';
import type { Tip } from '../../home/facts.js';
import { MISSIONS_FOLDER } from '../../mission/layout.js';
import type { Mission } from '../../mission/mission.js';
import { inFile } from '../../problem/problem.js';
import { once } from '../../schema/once.js';
import { isUnchanged, type Fingerprint } from '../files/fingerprint.js';
import type { Opener } from '../mission/open.js';
import { isMissionBranch } from '../mission/own-branches.js';
import { loadMission, type LoadError } from '../mission/read-mission.js';
import type { Survey } from '../mission/survey.js';

/** A mission that could not be read, and the name of its folder. */
export type UnreadableMission = LoadError & { readonly folder: string };

/** One mission as it was read, with what that rested on, so that a later read can keep it. */
export interface Reading {
  /** Undefined when the folder holds no mission. */
  readonly result: Result<Mission, UnreadableMission> | undefined;
  readonly fingerprints: readonly Fingerprint[];
  /** Set when branches or worktrees had a say. */
  readonly branches: BranchesSeen | undefined;
}

interface BranchesSeen {
  readonly layout: string;
  readonly tips: Map<string, Tip | undefined>;
}

/** Reads the missions of one project, and tells whether an earlier reading still holds. */
export function readerFor(survey: Survey, open: Opener) {
  const describe = once(() =>
    survey.branches().map((branches) => ({
      branches,
      layout: JSON.stringify([branches.worktrees, branches.names.filter(isMissionBranch)]),
    })),
  );

  const stillHolds = ({ layout, tips }: BranchesSeen) =>
    describe().match(
      (now) =>
        now.layout === layout &&
        [...tips].every(([name, tip]) => isDeepStrictEqual(now.branches.tipOf(name), tip)),
      () => false,
    );

  /** With `isUntouched`, a watcher vouches for the files. */
  const isFresh = (
    { fingerprints, branches }: Reading,
    isUntouched: boolean,
  ): boolean | Promise<boolean> =>
    (isUntouched || fingerprints.every(isUnchanged)) &&
    (branches === undefined || stillHolds(branches));

  const read = async (path: string): Promise<Reading> => {
    const files = survey.files.fork();
    let seen: BranchesSeen | undefined;
    const watchBranches = () =>
      describe().map(({ branches, layout }) => {
        const { tips } = (seen ??= { layout, tips: new Map<string, Tip | undefined>() });
        return {
          ...branches,
          tipOf: (name: string) => tips.set(name, branches.tipOf(name)).get(name),
        };
      });
    const opened = await open({ ...survey, files, branches: watchBranches }, path);
    const loaded = opened.andThen((mission) => (mission ? loadMission(mission) : ok(undefined)));
    const directory = join(survey.site.mainRoot, MISSIONS_FOLDER, path);
    if (loaded.isErr() && loaded.error.code.startsWith('git-')) files.distrust(directory);
    const result = loaded.match<Reading['result']>(
      (found) => found && ok(found.mission),
      (error) => err({ ...inFile(directory, error), folder: basename(path) }),
    );
    return { result, fingerprints: files.fingerprints, branches: seen };
  };

  return { isFresh, read };
}
