import type { GraphView } from '../views/graph.js';
import { html, svg } from './dom.js';
import { empty } from './parts.js';
import { linkTo, type Route } from './route.js';

const NODE = { width: 62, height: 28 };
const CELL = { width: 104, height: 50 };

type Placed = GraphView['waves'][number][number] & { readonly x: number; readonly y: number };

/** Each wave is a column, centred on y = 0, with its members in the order of what they depend on. */
function place(waves: GraphView['waves']): Map<string, Placed> {
  const placed = new Map<string, Placed>();
  const pull = ({ dependencies }: Pick<Placed, 'dependencies'>) =>
    dependencies.reduce((sum, id) => sum + (placed.get(id)?.y ?? 0) / dependencies.length, 0);
  for (const [index, wave] of waves.entries()) {
    for (const [row, wp] of wave.toSorted((a, b) => pull(a) - pull(b)).entries()) {
      const y = (row - (wave.length - 1) / 2) * CELL.height;
      placed.set(wp.id, { ...wp, x: index * CELL.width, y });
    }
  }
  return placed;
}

function edge(from: Placed, to: Placed) {
  const [start, end] = [from.x + NODE.width, to.x];
  const middle = (start + end) / 2;
  // A straight edge that skips a wave would hide behind the nodes in between.
  const bow = to.x - from.x > CELL.width && from.y === to.y ? CELL.height * 0.6 : 0;
  return svg('path', {
    class: to.unmet.includes(from.id) ? 'edge unmet' : 'edge',
    d: `M${start} ${from.y} C${middle} ${from.y - bow} ${middle} ${to.y - bow} ${end} ${to.y}`,
  });
}

function node({ id, title, badge, x, y }: Placed, route: Route) {
  return svg(
    'a',
    {
      id: `node-${id}`,
      class: 'node',
      href: linkTo({ ...route, wp: id }),
      'data-column': badge.column,
      'aria-current': id === route.wp,
    },
    svg('title', {}, `${title} (${badge.label})`),
    svg('rect', { ...NODE, x, y: y - NODE.height / 2, rx: 8 }),
    svg('text', { x: x + NODE.width / 2, y }, id),
  );
}

/** Dependencies lie to the left. A dashed edge is one that is not met yet. */
export function graph({ waves }: GraphView, route: Route) {
  if (waves.length === 0) return empty('No work packages yet.');
  const placed = place(waves);
  const nodes = [...placed.values()];
  const edges = nodes.flatMap((to) =>
    to.dependencies.flatMap((id) => placed.get(id) ?? []).map((from) => edge(from, to)),
  );
  const width = (waves.length - 1) * CELL.width + NODE.width + 4;
  const height = Math.max(2, ...waves.map(({ length }) => length)) * CELL.height;
  const drawing = svg(
    'svg',
    {
      width: width * (waves.length > 5 ? 0.8 : 1),
      viewBox: `-2 ${-height / 2} ${width} ${height}`,
    },
    ...edges,
    ...nodes.map((one) => node(one, route)),
  );
  return html('div', { class: 'scrolls' }, drawing);
}
