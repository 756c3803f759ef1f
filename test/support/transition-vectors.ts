import { overridden, vectors } from './index.js';

const [{ contexts }, ...pairs] = vectors('transitions');

/** Every pair of names with every context, and the right code. */
export const transitionCases = pairs.flatMap(({ from, to, expected }) => {
  const recorded = Object.fromEntries(contexts.map(({ name }, index) => [name, expected[index]]));
  const codes = overridden(
    'transition-targets',
    to,
    overridden('transition-contexts', 'all', recorded),
  );
  return contexts.map(({ name, context }) => ({ from, to, name, context, code: codes[name] }));
});
