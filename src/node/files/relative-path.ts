import { relative, sep } from 'node:path';

/** The way from a folder to a path, with `/` between steps on every system, as git spells it. */
export function relativePath(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, '/');
}
