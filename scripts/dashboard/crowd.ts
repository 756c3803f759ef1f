// An invented project with many finished missions, and a few that have something odd about them.
import { logText, missionFiles, move, note, type Fields } from '../support/rows.js';
import { scratch, under } from '../support/scratch.js';

export const FINISHED = 60;
export const LONG_NAME = 'Replace the hand-drawn planting calendar with one that knows about frost';

const wps = (...lanes: (string | null)[]) =>
  lanes.map((lane, index) => ({ id: `WP${String(index + 1).padStart(2, '0')}`, lane }));

const mission = (folder: string, lanes: (string | null)[], meta: Fields, rows?: Fields[]) =>
  under(`kitty-specs/${folder}`, {
    ...missionFiles(wps(...lanes), { mission_slug: folder, mission_id: undefined, ...meta }),
    ...(rows && { 'status.events.jsonl': logText(rows) }),
  });

const TOOL_ROWS = [
  move(1, 'WP01', 'genesis', 'planned', { reason: 'canonical bootstrap' }),
  move(2, 'WP01', 'planned', 'in_progress', { reason: 'move-task: planned -> in_progress' }),
  note(3, 'WP01', { shell_pid: 1, agent_profile: 'pia' }, { actor: 'migration:backfill_state' }),
  note(4, 'WP01', { release_runtime_claim: true, subtasks: { T001: 'in_progress' } }),
  move(5, 'WP01', 'in_progress', 'for_review', {
    reason: 'backward rewind: in_review -> for_review: Too early.',
  }),
  move(6, 'WP01', 'planned', 'claimed'),
];

export function crowdedProject(): string {
  const finished = Array.from({ length: FINISHED }, (_, index) =>
    mission(`bed-${index + 10}`, ['done'], {}, [move(1000 - index, 'WP01', 'genesis', 'done')]),
  );
  const unscheduled = Array<null>(9).fill(null);
  const missions = [
    ...finished,
    mission('calendar', ['planned'], { friendly_name: LONG_NAME }),
    mission('orchard', ['done', 'done', ...unscheduled], { accepted_at: '2026-02-01T00:00:00Z' }),
    mission('pond', ['planned', null], {}, TOOL_ROWS),
  ];
  const files = Object.fromEntries(missions.flatMap((tree) => Object.entries(tree)));
  // Without a slug the page shows the folder's random name, which may look like an identifier.
  return scratch({ ...files, '.kittify/config.yaml': 'project:\n  slug: allotment\n' });
}
