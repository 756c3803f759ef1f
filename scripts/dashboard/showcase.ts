// An invented project with some days of history, for the screenshot.
import { logText, move, type Fields } from '../support/rows.js';
import { scratchRepository, under, type Tree } from '../support/scratch.js';

/** `start` is the hour of its first claim, and `path` the lanes that it went through from there. */
type Story = readonly [title: string, dependencies: number[], start: number, path: string[]];

const WORKING = ['claimed', 'in_progress'];
const SUBMITTED = [...WORKING, 'for_review'];
const REVIEWING = [...SUBMITTED, 'in_review'];
const APPROVED = [...REVIEWING, 'approved'];
const DONE = [...APPROVED, 'done'];
const REJECTED = [...REVIEWING, 'planned'];

/** How many hours a work package stays in a lane, about. */
const STAYS: Record<string, number> = { in_progress: 9, for_review: 6, approved: 12 };
const AGENTS = ['ada', 'bruno', 'chidi'];

const OFFLINE_MAPS: Story[] = [
  ['Tile store schema', [], 3, DONE],
  ['Region picker', [], 8, DONE],
  ['Download queue', [1], 24, [...REJECTED, ...DONE]],
  ['Vector tile cache', [1], 28, APPROVED],
  ['Storage estimate', [2], 36, APPROVED],
  ['Resume broken downloads', [3], 76, SUBMITTED],
  ['Offline routing', [3, 4], 70, [...REJECTED, ...WORKING]],
  ['Evict old tiles', [4, 5], 72, SUBMITTED],
  ['Contour lines', [5], 62, [...WORKING, 'blocked']],
  ['Sync on Wi-Fi', [6, 7], 0, []],
  ['Low storage alert', [5], 88, WORKING],
  ['Field test', [10], 0, []],
  ['Settings screen', [2], 0, []],
  ['Share a region', [9, 11], 0, []],
];

const chain = (...paths: string[][]) =>
  paths.map((path, index): Story => [`Part ${index + 1}`, index ? [index] : [], index * 20, path]);

const idOf = (number: number) => `WP${String(number).padStart(2, '0')}`;

function rowsOf(stories: readonly Story[], slug: string, firstDay: number): Fields[] {
  const steps = stories.flatMap(([, , start, path], index) => {
    let hour = start;
    const wpId = idOf(index + 1);
    const planned = {
      wpId,
      from: 'genesis',
      to: 'planned',
      hour: index < 9 ? 0 : 30,
      actor: 'pia',
    };
    const later = path.map((to, step) => {
      const from = path[step - 1] ?? 'planned';
      const isReview = [from, to].includes('in_review');
      hour += (STAYS[from] ?? 1) * (0.8 + (index % 3) / 4);
      return { wpId, from, to, hour, actor: isReview ? 'rita' : AGENTS[index % AGENTS.length] };
    });
    return [planned, ...later];
  });
  return steps
    .sort((a, b) => a.hour - b.hour)
    .map(({ wpId, from, to, hour, actor }, index) =>
      move(index, wpId, from, to, {
        actor,
        at: new Date(Date.UTC(2026, 9, firstDay, 9) + hour * 3_600_000).toISOString(),
        mission_slug: slug,
      }),
    );
}

function mission(number: number, name: string, firstDay: number, stories: readonly Story[]): Tree {
  const slug = `00${number}-${name.toLowerCase().replaceAll(' ', '-')}`;
  const files = stories.map(([title, dependencies], index): [string, string] => [
    `tasks/${idOf(index + 1)}-part.md`,
    `---\nwork_package_id: ${idOf(index + 1)}\ntitle: ${title}\ndependencies: [${dependencies.map(idOf).join()}]\n---\n\n# ${title}\n`,
  ]);
  return under(`kitty-specs/${slug}`, {
    'meta.json': JSON.stringify({ mission_slug: slug, friendly_name: name, target_branch: 'main' }),
    'spec.md': `# ${name}\n`,
    'plan.md': '# Plan\n',
    'tasks.md': '# Tasks\n',
    'status.events.jsonl': logText(rowsOf(stories, slug, firstDay)),
    ...Object.fromEntries(files),
  });
}

export const showcaseProject = () =>
  scratchRepository(
    {
      '.kittify/config.yaml': 'project:\n  slug: trailhead\n',
      '.kittify/metadata.yaml': 'spec_kitty:\n  version: 3.2.6\n  schema_version: 3\n',
      ...mission(1, 'Trail search', 1, chain(DONE, DONE, DONE, DONE)),
      ...mission(2, 'GPX import', 5, chain(DONE, DONE, DONE)),
      ...mission(3, 'Elevation profiles', 8, chain(DONE, DONE, APPROVED, APPROVED, APPROVED)),
      ...mission(4, 'Weather warnings', 12, chain(DONE, DONE, APPROVED, SUBMITTED, [], [])),
      ...mission(5, 'Shared trips', 15, chain(APPROVED, WORKING, [], [], [])),
      ...mission(6, 'Watch companion', 14, chain([], [], [], [])),
      ...mission(7, 'Offline maps', 19, OFFLINE_MAPS),
    },
    'main',
  );
