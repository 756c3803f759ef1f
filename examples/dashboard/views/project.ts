import { basename, dirname } from 'node:path';
import { overviewOf, type Lifecycle, type Mission } from 'worklanes';
import type { Project, UnreadableMission } from 'worklanes/node';
import { totalsByColumn } from './columns.js';

export type ShownProject = Pick<
  Project,
  'name' | 'version' | 'branch' | 'missions' | 'diagnostics'
>;

export type ProjectView = ReturnType<typeof projectView>;

type NamesByFolder = ReadonlyMap<string, string>;

const OPEN: readonly Lifecycle[] = ['draft', 'planned', 'active'];

/** Names a mission in a URL. Its folder alone would not do: an archived mission may have the same. */
export const keyOf = ({ archived, directory, folder }: Mission) =>
  archived ? `${basename(dirname(directory))}/${folder}` : folder;

function listItem(mission: Mission) {
  const { name, lifecycle, archived, lastActivity, createdAt, progress } = overviewOf(mission);
  return {
    key: keyOf(mission),
    name,
    group: archived ? 'Archived' : OPEN.includes(lifecycle) ? 'Open' : 'Finished',
    cause: null,
    lifecycle,
    at: lastActivity ?? createdAt,
    progress,
    shares: totalsByColumn(mission.workPackages).filter(({ total }) => total > 0),
  } as const;
}

export const unreadableView = ({ folder, message }: UnreadableMission, names: NamesByFolder) =>
  ({
    key: folder,
    name: names.get(folder) ?? folder,
    group: 'Unreadable',
    cause: message,
  }) as const;

const timeOf = ({ at }: { readonly at: string | null }) => (at === null ? 0 : Date.parse(at));

const GROUPS = ['Unreadable', 'Open', 'Finished', 'Archived'] as const;

/** The mission list by group, with the most recently active first in each. */
export function projectView(root: string, project: ShownProject, formerNames: NamesByFolder) {
  const missions = [
    ...project.diagnostics.map((unreadable) => unreadableView(unreadable, formerNames)),
    ...project.missions.map(listItem).sort((a, b) => timeOf(b) - timeOf(a)),
  ];
  return {
    name: project.name ?? basename(root),
    version: project.version,
    branch: project.branch,
    missions: missions.sort((a, b) => GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group)),
  };
}
