import { rowLinesOf } from '../log/lines.js';

const idsIn = (log: string) => rowLinesOf(log).map(({ id }) => id);

/**
 * Gives each present log its earlier text. A log that is new at its path follows on from any whose
 * path has gone and which shares a row with it, so a renamed or archived mission has lost nothing.
 */
export function pairLogs(
  earlier: ReadonlyMap<string, string>,
  present: ReadonlyMap<string, string | undefined>,
) {
  const vanished = [...earlier].filter(([path]) => present.get(path) === undefined);
  const owners = new Map(vanished.flatMap(([path, text]) => idsIn(text).map((id) => [id, path])));
  const left = new Map(earlier);
  const take = (path: string | undefined) => {
    const text = left.get(path ?? '');
    left.delete(path ?? '');
    return text;
  };
  const paired = new Map<string, string | undefined>();
  for (const [path, text] of present) {
    const isNew = text !== undefined && !earlier.has(path) && owners.size > 0;
    if (isNew) paired.set(path, take(owners.get(idsIn(text).find((id) => owners.has(id)) ?? '')));
  }
  for (const path of present.keys()) paired.set(path, paired.get(path) ?? take(path) ?? '');
  return { paired, unpaired: left };
}
