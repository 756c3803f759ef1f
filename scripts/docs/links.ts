import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { PROJECT } from '../support/tarball.js';

const read = (path: string) => readFileSync(join(PROJECT, path), 'utf8');
const proseOf = (page: string) => read(page).replace(/^```[^]*?^```/gm, '');

const { files } = JSON.parse(read('package.json')) as { files: string[] };
const isShipped = (path: string) =>
  [...files, 'README.md', 'LICENSE'].some((top) => `${path}/`.startsWith(`${top}/`));

/** As GitHub makes them: a repeated heading gets a number. */
function anchorsOf(page: string): string[] {
  const slugs = [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function faultOf(page: string, link: string): string | undefined {
  const [path = '', anchor] = link.split('#');
  const target = path === '' ? page : posix.join(posix.dirname(page), path);
  if (!existsSync(join(PROJECT, target))) return 'there is no such file';
  if (!isShipped(target)) return 'the package does not ship it';
  if (anchor !== undefined && !anchorsOf(target).includes(anchor))
    return 'there is no such heading';
  return undefined;
}

/** Every relative link must lead to a file, or a heading, that the package ships. Gives their number. */
export function checkLinks(pages: readonly string[]): number {
  const links = pages.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!\w+:)([^)]+)\)/g)].map(([, link = '']) => ({ page, link })),
  );
  const faults = links.flatMap(({ page, link }) => {
    const fault = faultOf(page, link);
    return fault ? `${page} links to ${link}, but ${fault}.` : [];
  });
  assert.ok(faults.length === 0, faults.join('\n'));
  return links.length;
}
