import type { Badge } from '../views/columns.js';
import { html, type Child } from './dom.js';

export const badge = ({ label, column }: Badge) =>
  html('span', { class: 'badge', 'data-column': column }, label);

export const muted = (text: string) => html('span', { class: 'muted' }, text);

export const empty = (text: string) => html('p', { class: 'empty' }, text);

export const warning = (...content: Child[]) => html('p', { class: 'warning' }, ...content);

export const section = (name: string, title: string, ...content: Child[]) =>
  html('section', { class: name }, html('h2', {}, title), ...content);

export const facts = (name: string, values: Readonly<Record<string, Child>>) =>
  html(
    'dl',
    { class: name },
    ...Object.entries(values).map(([term, value]) =>
      html('div', {}, html('dt', {}, term), html('dd', {}, value)),
    ),
  );

/** A bar that is divided in proportion to the totals. */
export function meter(shares: readonly { readonly column: string; readonly total: number }[]) {
  const segments = shares.map(({ column, total }) => {
    const segment = html('span', { 'data-column': column, title: column });
    segment.style.flexGrow = String(total);
    return segment;
  });
  return html('div', { class: 'meter' }, ...segments);
}
