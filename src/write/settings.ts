import { valueAt, type Mapping } from '../schema/mapping.js';

/** The Spec Kitty version that a project records, such as `3.2.6rc3`. */
export function versionOf(metadata: Mapping): string | null {
  const version = valueAt(metadata, 'spec_kitty', 'version');
  return typeof version === 'string' && version.trim() !== '' ? version.trim() : null;
}
