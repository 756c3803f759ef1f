import type { MissionIdentity } from '../../mission/identity.js';
import type { FileResult, Files } from '../files/files.js';
import type { Site } from '../project/site.js';
import { missionDirectories, readMeta } from './locate.js';

export type LocatedIdentity = MissionIdentity & { readonly directory: string };

/** Reads only each mission's `meta.json`, and passes over those that cannot be read. */
export function readIdentities(site: Site, files: Files): FileResult<LocatedIdentity[]> {
  return missionDirectories(site, files).map((directories) =>
    directories.flatMap((directory) =>
      readMeta({ site, directory }, files).match(
        ({ identity }) => [{ ...identity, directory }],
        () => [],
      ),
    ),
  );
}
