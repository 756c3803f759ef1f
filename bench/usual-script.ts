import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import matter from 'gray-matter';

/** What tools write today: no validation, and the last row wins. */
export function usualScript(root: string): unknown {
  return readdirSync(join(root, 'kitty-specs')).map((name) => {
    const directory = join(root, 'kitty-specs', name);
    const read = (file: string) =>
      existsSync(join(directory, file)) ? readFileSync(join(directory, file), 'utf8') : '';
    const rows = read('status.events.jsonl')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line) as { wp_id: string; to_lane: string });
    const tasks = existsSync(join(directory, 'tasks'))
      ? readdirSync(join(directory, 'tasks')).filter((file) => /^WP.*\.md$/.test(file))
      : [];
    return {
      meta: JSON.parse(read('meta.json')) as unknown,
      lanes: new Map(rows.map(({ wp_id: id, to_lane: lane }) => [id, lane])),
      // Any options turn off gray-matter's cache, which would otherwise skip the parsing after round one.
      tasks: tasks.map(
        (file) => matter(readFileSync(join(directory, 'tasks', file), 'utf8'), {}).data,
      ),
    };
  });
}
