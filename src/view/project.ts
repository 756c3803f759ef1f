import { valueAt, type Mapping } from '../schema/mapping.js';
import { isBlank } from '../text/text.js';
import { versionOf } from '../write/settings.js';

/** What a project's `.kittify` files say of it. */
export interface ProjectFacts {
  readonly name: string | null;
  /** The version of Spec Kitty that it was last upgraded to, such as `3.2.6rc3`. */
  readonly version: string | null;
  readonly schemaVersion: number | null;
  /** Whether that schema is the one that Spec Kitty 3.2 and 4 support. */
  readonly health: 'healthy' | 'schema_drift';
}

const SUPPORTED_SCHEMA = 3;

export function projectFactsOf(config: Mapping, metadata: Mapping): ProjectFacts {
  const [name, schema] = [
    valueAt(config, 'project', 'slug'),
    valueAt(metadata, 'spec_kitty', 'schema_version'),
  ];
  const schemaVersion = typeof schema === 'string' && /^\d+$/.test(schema) ? Number(schema) : null;
  return {
    name: typeof name === 'string' && !isBlank(name) ? name : null,
    version: versionOf(metadata),
    schemaVersion,
    health: schemaVersion === SUPPORTED_SCHEMA ? 'healthy' : 'schema_drift',
  };
}
