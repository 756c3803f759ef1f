import type { EventLog } from '../log/rows.js';

const MAX_SUBJECT = 71;
const MAX_ACTION = 48;

/** What a write's rows do, in a few words however many they are. */
export function actionOf({ transitions, annotations }: EventLog): string {
  const ids = new Set([...transitions, ...annotations].map(({ wpId }) => wpId));
  const what = ids.size === 1 ? [...ids].join() : `${ids.size} work packages`;
  const last = transitions.at(-1);
  return last ? `move ${what} to ${last.to}` : `annotate ${what}`;
}

/** A conventional commit's subject, short enough for the usual checks of commit messages. */
export function commitSubject(slug: string, action: string): string {
  const fit = (text: string, length: number) =>
    text
      .replace(/[\p{Cc}()]/gu, ' ')
      .slice(0, length)
      .replace(/[\s.\p{Cs}-]+$/u, '');
  const end = `): ${fit(action, MAX_ACTION)}`;
  return `chore(${fit(slug, MAX_SUBJECT - 'chore('.length - end.length)}${end}`;
}
