import { basename, dirname } from 'node:path';
import { readMission } from 'worklanes/node';
import { exitWith, formatsIn } from '../support.js';

/** What a path on the command line stands for: a project, or one mission. Anything else ends the program. */
export async function targetOf(path: string) {
  const root = ['kitty-specs', 'openspec'].includes(basename(path)) ? dirname(path) : path;
  const isProject = (folder: string) => Object.values(formatsIn(folder)).includes(true);
  const project = [path, root].find(isProject);
  if (project) return { kind: 'project', root: project, ...formatsIn(project) } as const;

  const mission = await readMission(path);
  if (mission.isErr() && mission.error.code === 'folder-not-found')
    exitWith(
      `${path} is neither a project nor a mission.\nGive a folder that holds kitty-specs or openspec, or a mission's folder.`,
    );
  const missions = [dirname(path), dirname(dirname(path))].find(
    (folder) => basename(folder) === 'kitty-specs',
  );
  // A mission that was copied out of its project has no root.
  return { kind: 'mission', root: missions ? dirname(missions) : null, mission } as const;
}
