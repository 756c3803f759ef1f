import { basename, relative } from 'node:path';
import { overviewOf, type Mission } from 'worklanes';
import type { Project } from 'worklanes/node';
import { totalsByColumn } from './columns.js';

export type ProjectView = ReturnType<typeof projectView>;

/** Names a mission in a URL. Its folder would not do: an archived mission may have the same. */
export const keyOf = (root: string, mission: Mission) => relative(root, mission.directory);

function listItem(root: string, mission: Mission) {
  const { name, lifecycle, archived, lastActivity, createdAt, counts, progress } =
    overviewOf(mission);
  return {
    key: keyOf(root, mission),
    name,
    lifecycle,
    archived,
    at: lastActivity ?? createdAt,
    mergeReady: progress.mergeReady,
    total: progress.total,
    shares: totalsByColumn(counts).filter(({ total }) => total > 0),
  };
}

const timeOf = ({ at }: { readonly at: string | null }) => (at === null ? 0 : Date.parse(at));

/** The mission list, with the most recently active first and the archived last. */
export function projectView(root: string, project: Project, failure: string | null) {
  return {
    name: project.name ?? basename(root),
    version: project.version,
    branch: project.branch,
    failure,
    missions: project.missions
      .map((mission) => listItem(root, mission))
      .sort((a, b) => Number(a.archived) - Number(b.archived) || timeOf(b) - timeOf(a)),
    unreadable: project.diagnostics.map(({ folder, message }) => ({ folder, message })),
  };
}
