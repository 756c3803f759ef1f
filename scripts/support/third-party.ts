import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from './tarball.js';

/** The published JavaScript of ESLint and zod: much real code that has no lanes. */
export function thirdPartyCode(): { file: string; text: string }[] {
  return ['eslint/lib', 'zod/v4'].flatMap((folder) =>
    readdirSync(join(PROJECT, 'node_modules', folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.js'))
      .map((name) => ({
        file: join(folder, name),
        text: readFileSync(join(PROJECT, 'node_modules', folder, name), 'utf8'),
      })),
  );
}
