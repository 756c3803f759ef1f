import { vectors } from './index.js';

const [{ contexts }, ...pairs] = vectors('transitions');

/** Blank means what JavaScript's `trim` says, so these two behave as the other named contexts do. */
const BEHAVES_AS = { 'actor-u0085': 'only-actor', 'actor-ufeff': 'actor-nbsp' };

/** Every pair of names with every context, and the right code. */
export const transitionCases = pairs.flatMap(({ from, to, expected }) =>
  contexts.map(({ name, context }) => {
    const code = expected[contexts.findIndex((other) => other.name === (BEHAVES_AS[name] ?? name))];
    return {
      from,
      to,
      name,
      context,
      code: to === 'uninitialized' && code !== 'unknown-lane' ? 'illegal-transition' : code,
    };
  }),
);
