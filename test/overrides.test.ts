import { expect, it } from 'vitest';
import { vectorFile, vectors } from './support/index.js';
import { OVERRIDES } from './support/overrides.js';

/** Each result that a file records, with the name under which the table finds it. */
function recordedIn(file) {
  if (file.startsWith('transition-')) {
    const [{ contexts }, ...pairs] = vectors('transitions');
    return pairs.map(({ to, expected }) => ({
      name: file === 'transition-targets' ? to : 'all',
      recorded: Object.fromEntries(contexts.map(({ name }, index) => [name, expected[index]])),
    }));
  }
  if (file !== 'lease-payloads' && file !== 'phase-columns') return vectors(file);
  return vectorFile(file).cases.map(({ name, expected }) => ({ name, recorded: expected }));
}

it.each(Object.keys(OVERRIDES))(
  'every override of %s names a vector, and changes its result',
  (file) => {
    const all = recordedIn(file);
    const stale = OVERRIDES[file].flatMap(([names, , correct]) =>
      names
        .split(' ')
        .filter((name) =>
          all.every(
            (vector) =>
              vector.name !== name ||
              JSON.stringify(correct(vector.recorded, name)) === JSON.stringify(vector.recorded),
          ),
        ),
    );
    expect(stale).toEqual([]);
  },
);
