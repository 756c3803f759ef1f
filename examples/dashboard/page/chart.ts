import type { ChartView } from '../views/chart.js';
import { html, svg, type Child } from './dom.js';
import { moment } from './format.js';
import { empty } from './parts.js';

const [WIDTH, HEIGHT] = [520, 220];
const PLOT = { left: 26, right: WIDTH, top: 8, bottom: HEIGHT - 22 };

type Sample = ChartView[number];

/** How high a band reaches: its own total and those of the bands below. */
const topOf = ({ totals }: Sample, band: number) =>
  totals.slice(band).reduce((sum, { total }) => sum + total, 0);

const summaryOf = ({ time, totals }: Sample) =>
  [
    moment(time),
    ...totals.flatMap(({ column, total }) => (total > 0 ? `${column}: ${total}` : [])),
  ].join('\n');

export function chart(samples: ChartView): Child[] {
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last) return [empty('Nothing has moved yet.')];
  const most = Math.max(1, ...samples.map((sample) => topOf(sample, 0)));
  const step = (PLOT.right - PLOT.left) / (samples.length - 1);
  const x = (index: number) => PLOT.left + index * step;
  const y = (count: number) => PLOT.bottom - (count / most) * (PLOT.bottom - PLOT.top);
  const line = (band: number) =>
    samples.map((sample, index) => `${x(index)},${y(topOf(sample, band))}`);

  const bands = first.totals
    .map(({ column }, band) => ({ column, band }))
    .filter(({ band }) => samples.some(({ totals }) => totals[band]?.total));
  const areas = bands.map(({ column, band }) =>
    svg('polygon', {
      'data-column': column,
      points: [...line(band), ...line(band + 1).reverse()].join(' '),
    }),
  );
  const scale = [...new Set([0, Math.round(most / 2), most])].flatMap((count) => [
    svg('line', { x1: PLOT.left, x2: PLOT.right, y1: y(count), y2: y(count) }),
    svg('text', { x: PLOT.left - 8, y: y(count) + 4, 'text-anchor': 'end' }, String(count)),
  ]);
  const dates = ['start', 'middle', 'end'].map((anchor, index) =>
    svg(
      'text',
      { x: x(((samples.length - 1) * index) / 2), y: HEIGHT - 4, 'text-anchor': anchor },
      moment(first.time + ((last.time - first.time) * index) / 2),
    ),
  );
  const hints = samples.map((sample, index) =>
    svg(
      'rect',
      { x: x(index) - step / 2, y: PLOT.top, width: step, height: PLOT.bottom - PLOT.top },
      svg('title', {}, summaryOf(sample)),
    ),
  );
  return [
    svg(
      'svg',
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': summaryOf(last) },
      ...[scale, areas, dates, hints].flat(),
    ),
    html(
      'ul',
      { class: 'legend' },
      ...bands.map(({ column }) => html('li', { 'data-column': column }, column)),
    ),
  ];
}
