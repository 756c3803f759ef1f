import { groupBy } from '../collection/group.js';
import { withoutNumber } from '../mission/identity.js';
import { META_FILE } from '../mission/layout.js';
import type { Mission } from '../mission/mission.js';
import { listSome } from '../problem/problem.js';
import { findingIn, type Fault, type Finding } from './finding.js';

const numberIn = (folder: string) =>
  withoutNumber(folder) === folder ? null : Number.parseInt(folder);

/** Archived missions are left out, since no handle is meant to find them. */
export function checkIdentities(
  missions: readonly Pick<Mission, 'folder' | 'directory' | 'archived' | 'id' | 'number'>[],
): Finding[] {
  const listed = missions
    .filter(({ archived }) => !archived)
    .map(({ folder, directory, id, number }) => ({
      folder,
      directory,
      id,
      number: number ?? numberIn(folder),
    }));
  const shared = (key: 'id' | 'number', fault: Pick<Fault, 'code' | 'severity' | 'remedy'>) =>
    [...groupBy(listed, (mission) => mission[key])]
      .filter(([value, group]) => value !== null && group.length > 1)
      .flatMap(([value, group]) => {
        const message = `These missions share the ${key} ${String(value)}: ${listSome(group.map(({ folder }) => folder))}.`;
        return group.map((mission) => findingIn(mission, { ...fault, message, file: META_FILE }));
      });
  return [
    ...shared('id', {
      code: 'mission-id-shared',
      severity: 'error',
      remedy: 'Remove the copy, or give it a mission_id of its own.',
    }),
    ...shared('number', {
      code: 'mission-number-shared',
      severity: 'warning',
      remedy: 'Name these missions by folder or id, never by number.',
    }),
  ];
}
