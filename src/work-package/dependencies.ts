import { quote, type Problem } from '../problem/problem.js';
import type { Mapping } from '../schema/mapping.js';

const KEY = 'dependencies';
/** A quick first test, which every near miss passes and almost no other key does. */
const MAY_BE_NEAR = /^\W?.?[de].?[pn]/i;
const STAND_IN = /^(?:dependencies|depends_on)$/i;

/** Text is a list too: `a, b`, or `[a, b]` inside quotes. */
export function listOf(value: string | readonly string[] | null | undefined): readonly string[] {
  if (typeof value !== 'string') return value ?? [];
  return value
    .trim()
    .replace(/^\[(.*)\]$/s, '$1')
    .split(',')
    .map((item) => item.trim().replace(/^(["'])(.*)\1$/, '$2'))
    .filter((item) => item !== '');
}

/** Whether at most `edits` letters must be added, dropped or changed to turn one word into the other. */
function isWithin(edits: number, a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > edits) return false;
  if (a === '' || b === '') return true;
  if (a[0] === b[0]) return isWithin(edits, a.slice(1), b.slice(1));
  const rests = [
    [a.slice(1), b],
    [a, b.slice(1)],
    [a.slice(1), b.slice(1)],
  ] as const;
  return edits > 0 && rests.some(([one, other]) => isWithin(edits - 1, one, other));
}

function isNearMiss(key: string): boolean {
  if (key === KEY || !MAY_BE_NEAR.test(key)) return false;
  const word = key.toLowerCase().replace(/[^a-z]/g, '');
  if (word.startsWith('dependent')) return word === 'dependenton';
  return (
    word === 'deps' || [KEY, 'dependency', 'dependson'].some((known) => isWithin(2, word, known))
  );
}

/** The ids under a key. Undefined when its value is no list of ids. */
function idsIn(value: unknown): readonly string[] | undefined {
  const isList = Array.isArray(value) && value.every((item) => typeof item === 'string');
  return isList || typeof value === 'string' || value === null ? listOf(value) : undefined;
}

/** What a work package depends on, under whichever spelling of the key its file uses. */
export function dependenciesOf(frontmatter: Mapping): {
  readonly ids: readonly string[];
  readonly diagnostics: readonly Problem<'dependencies-misnamed' | 'dependencies-unclear'>[];
} {
  const misses = Object.keys(frontmatter).filter(isNearMiss);
  const standIn =
    KEY in frontmatter
      ? undefined
      : misses.find((key) => STAND_IN.test(key) && idsIn(frontmatter[key]));
  const ids = idsIn(frontmatter[standIn ?? KEY] ?? null) ?? [];
  const diagnostics = misses.flatMap((field): ReturnType<typeof dependenciesOf>['diagnostics'] => {
    const others = idsIn(frontmatter[field]);
    if (field === standIn && ids.length > 0)
      return [
        {
          code: 'dependencies-misnamed',
          field,
          message: `"${field}" is read as "${KEY}", but Spec Kitty knows only that name. Rename it.`,
        },
      ];
    const known = new Set(ids);
    if (others?.every((id) => known.has(id))) return [];
    const message = `${quote(field)} looks like "${KEY}", so the work package is not ready. List its ids under that key.`;
    return [{ code: 'dependencies-unclear', field, message }];
  });
  return { ids, diagnostics };
}
