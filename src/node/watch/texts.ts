import { differingKeys } from '../../collection/differences.js';
import type { Folder } from '../../format/folder.js';
import { MARKDOWN_LIMIT } from '../../format/limits.js';
import { TASKS_FILE, TASKS_FOLDER } from '../../mission/layout.js';
import { wpSlugOf } from '../../mission/mission.js';
import type { BoardChange } from '../../view/changes.js';
import { belongsTo } from '../../work-package/file-name.js';
import type { Digest } from '../files/digest.js';
import { artifactFolders, type MissionHome } from '../locate/home.js';
import type { Whole } from '../read/project.js';

// A `Mission` holds no prompt, subtask title or feedback, so the watcher follows those files itself.

/** The digests of a mission's `tasks.md` and of the Markdown under `tasks`, by path within its folder. */
type Texts = ReadonlyMap<string, string>;

/** Editors keep their drafts and locks in hidden files. */
const SHOWN = /\/[^./][^/]*\.md$/i;

function pathsIn(folder: Folder): string[] {
  const names = folder.walk(TASKS_FOLDER).unwrapOr([]);
  const paths = names.map((name) => `${TASKS_FOLDER}/${name}`);
  return [TASKS_FILE, ...paths.filter((path) => SHOWN.test(path))];
}

export function textsOf(home: MissionHome, digest: Digest): Texts {
  const texts = new Map<string, string>();
  for (const folder of artifactFolders(home)) {
    for (const path of pathsIn(folder).filter((one) => !texts.has(one))) {
      const text = folder.text(path, MARKDOWN_LIMIT).match(
        (found) => found,
        ({ code }) => code,
      );
      // An editor empties a file before it writes it, which must count as a loss.
      if (text) texts.set(path, digest(text));
    }
  }
  return texts;
}

/** A mission, and the texts that it does not hold. */
export interface Watched extends Whole {
  readonly texts: Texts;
}

/** One change for each file that came, went or was edited: its work package's, or else the mission's. */
export function editsBetween(before: Watched, now: Watched): BoardChange[] {
  const mission = now.mission.folder;
  const workPackages = [...now.mission.workPackages, ...before.mission.workPackages];
  return differingKeys(before.texts, now.texts).map((path) => {
    const [, name = ''] = path.split('/');
    const wp = workPackages.find(
      (one) => one.file === path || belongsTo(name, one.id) || name === wpSlugOf(one),
    );
    return wp ? { kind: 'wp-updated', mission, wpId: wp.id } : { kind: 'mission-updated', mission };
  });
}
