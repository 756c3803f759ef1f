import { isDisplayLane, parseLane, type Lane } from '../lane/lane.js';
import type { WPId } from '../log/wp-id.js';

/** What the path of a work package's file says. */
export interface WPPath {
  /** The file name without `.md`. It names the folder of the review cycles too. */
  readonly slug: string;
  readonly id: WPId;
  /** Set in the oldest layout, which keeps a folder for each lane. */
  readonly folderLane: Lane | null;
}

export function laneOfFolder(name: string | undefined): Lane | null {
  return parseLane(name).match(
    (lane) => (isDisplayLane(lane) ? lane : null),
    () => null,
  );
}

export function isWPFileName(name: string): boolean {
  return /^(?:WP|[Ww][Pp]\d).*\.(?:md|MD)$/.test(name);
}

/** Reads a path relative to the mission's folder. Null when it is not a work package's file. */
export function parseWPPath(path: string): WPPath | null {
  if (!path.startsWith('tasks/')) return null;
  const name = path.slice(path.lastIndexOf('/') + 1);
  const isInFolder = path.length > 'tasks/'.length + name.length;
  const folderLane = isInFolder ? laneOfFolder(path.split('/')[1]) : null;
  if (!isWPFileName(name) || (isInFolder && !folderLane)) return null;
  const slug = name.slice(0, -'.md'.length);
  const number = /^WP(\d[a-z\d]*)/i.exec(slug)?.[1];
  return { slug, id: (number ? `WP${number}` : slug) as WPId, folderLane };
}

/** Whether a slug is the id, or continues it with `-`, `_` or `.`. */
export function belongsTo(slug: string, id: string): boolean {
  return slug.startsWith(id) && /^(?:[-_.]|$)/.test(slug.slice(id.length));
}

/** What a file's name says after the id: `WP01-lay-the-floor.md` gives `Lay the floor`. */
export function titleInName(path: string): string | undefined {
  const words = /(?:^|\/)WP\d[a-z\d]*[-_. ]+([^/]+)\.md$/i
    .exec(path)?.[1]
    ?.replace(/[-_]+/g, ' ')
    .trim();
  return words ? words.charAt(0).toUpperCase() + words.slice(1) : undefined;
}
