import { compareText } from '../text/text.js';

// JSON in Spec Kitty's bytes. `JSON.stringify` cannot give them: it puts integer-like keys first,
// and has no one-line form with spaces.

const PRIVATE_KEYS: ReadonlySet<string> = new Set([
  'machine_name',
  'hostname',
  'workspace_path',
  'developer_name',
  'developer_email',
]);

interface Layout {
  readonly keeps: (key: string) => boolean;
  readonly wrap: (parts: readonly string[], depth: number) => string;
}

const ONE_LINE: Layout = {
  keeps: (key) => !PRIVATE_KEYS.has(key),
  wrap: (parts) => parts.join(', '),
};

const INDENTED: Layout = {
  keeps: () => true,
  wrap: (parts, depth) => {
    const outer = `\n${'  '.repeat(depth)}`;
    return parts.length === 0 ? '' : `${outer}  ${parts.join(`,${outer}  `)}${outer}`;
  },
};

function render(value: unknown, layout: Layout, depth: number): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  if (Array.isArray(value)) {
    return `[${layout.wrap(
      value.map((item) => render(item, layout, depth + 1)),
      depth,
    )}]`;
  }
  const members = Object.entries(value)
    .filter(([key, member]) => member !== undefined && layout.keeps(key))
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, member]) => `${JSON.stringify(key)}: ${render(member, layout, depth + 1)}`);
  return `{${layout.wrap(members, depth)}}`;
}

/** The same JSON, with each character outside ASCII as an escape. */
export function inAscii(json: string): string {
  const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(/[\u007f-\uffff]/g, escape);
}

/** One line of a log: ASCII only, and without the keys that identify a machine or a person. */
export function renderJsonLine(value: object): string {
  return `${inAscii(render(value, ONE_LINE, 0))}\n`;
}

export function renderJsonFile(value: object): string {
  return `${render(value, INDENTED, 0)}\n`;
}
