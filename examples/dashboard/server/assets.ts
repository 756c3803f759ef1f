import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

/** A complete answer to a request. */
export interface Reply {
  readonly status: number;
  readonly type: string;
  readonly body: string;
}

const pathOf = (name: string) => fileURLToPath(new URL(`../${name}`, import.meta.url));
const read = (name: string) => readFileSync(pathOf(name), 'utf8');
const bundle = (name: string) =>
  buildSync({ entryPoints: [pathOf(name)], bundle: true, write: false }).outputFiles[0]?.text ?? '';

const asset = (type: string, body: string): Reply => ({ status: 200, type, body });

/** The page's own files by URL path. They are read once, so no request reaches the disk for them. */
export const ASSETS: ReadonlyMap<string, Reply> = new Map([
  ['/', asset('text/html', read('static/index.html'))],
  ['/icon.svg', asset('image/svg+xml', read('static/icon.svg'))],
  ['/page.css', asset('text/css', bundle('static/page.css'))],
  ['/page.js', asset('text/javascript', bundle('page/main.ts'))],
]);
