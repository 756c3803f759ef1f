import { valueAt, type Mapping } from '../schema/mapping.js';
import { isBlank } from '../text/text.js';

/** An organisation's pack of profiles, as `.kittify/config.yaml` declares it. */
export interface Pack {
  readonly name: string;
  /** Its folder of profiles, from the project's root unless it is absolute. Null when the entry gives none. */
  readonly folder: string | null;
}

/** In the order of their declaration, under today's key or the older one. */
export function packsIn(config: Mapping): Pack[] {
  const declared = valueAt(config, 'doctrine', 'org', 'packs') ?? config.organisation_packs ?? [];
  return [declared].flat().map((pack: unknown, index) => {
    const text = (key: string) => {
      const value = valueAt(pack, key);
      return isBlank(value) ? undefined : (value as string).trim();
    };
    const path = text('local_path') ?? text('path');
    return {
      name: text('name') ?? `number ${index + 1}`,
      folder: path === undefined ? null : `${path}/${text('subdir') ?? '.'}/agent_profiles`,
    };
  });
}
