import type { Trouble } from '../server/screen.js';
import type { Badge } from '../views/columns.js';
import { html, type Child } from './dom.js';

export const badge = ({ label, column }: Badge) =>
  html('span', { class: 'badge', 'data-column': column }, label);

export const muted = (text: string) => html('span', { class: 'muted' }, text);

export const empty = (text: string) => html('p', { class: 'empty' }, text);

export const warning = (...content: Child[]) => html('p', { class: 'warning' }, ...content);

export const trouble = ({ name, cause }: Trouble) => [html('h1', {}, name), warning(cause)];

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
