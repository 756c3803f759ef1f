/** An ESLint plugin, for flat config, that moves code off raw lane strings. */
import type { Linter, Rule } from 'eslint';
import { noLegacyImport } from './no-legacy-import.js';
import { noRawLane } from './no-raw-lane.js';

/** The plugin's name. */
export const meta = { name: 'worklanes' };

/** The plugin's rules. */
export const rules: Readonly<Record<'no-raw-lane' | 'no-legacy-import', Rule.RuleModule>> = {
  'no-raw-lane': noRawLane,
  'no-legacy-import': noLegacyImport,
};

/** `recommended` reports raw lanes. `migrated` also forbids the legacy API, for finished slices. */
export const configs: Readonly<Record<'recommended' | 'migrated', Linter.Config>> = {
  recommended: { name: 'worklanes/recommended', rules: { 'worklanes/no-raw-lane': 'error' } },
  migrated: {
    name: 'worklanes/migrated',
    rules: { 'worklanes/no-raw-lane': 'error', 'worklanes/no-legacy-import': 'error' },
  },
};

/** The plugin. Its parts are named exports too, so the result of `require` serves as well. */
const plugin: { meta: typeof meta; rules: typeof rules; configs: typeof configs } = {
  meta,
  rules,
  configs,
};

for (const config of Object.values(configs)) config.plugins = { worklanes: plugin };

export default plugin;
