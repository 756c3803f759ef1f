import { isMapping, type Mapping } from '../input/json.js';

/** The value at a path of keys, such as `agents`, `auto_commit`. */
export function settingAt(value: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce((section, key) => (isMapping(section) ? section[key] : undefined), value);
}

/** The Spec Kitty version that a project records, such as `3.2.6rc3`. */
export function versionOf(metadata: Mapping): string | null {
  const version = settingAt(metadata, 'spec_kitty', 'version');
  return typeof version === 'string' && version.trim() !== '' ? version.trim() : null;
}
