import { err, ok, type Result } from 'neverthrow';
import { listSome, quote, type Problem } from '../problem/problem.js';
import { compareText } from '../text/text.js';
import type { CatalogError, ProfileCatalog } from './catalog.js';
import type { AgentProfile } from './profile.js';
import type { Role } from './role.js';

/** A name matches no profile, or several. `candidates` are the ids that match, sorted. */
export type ProfileLookupError = Problem<
  'profile-not-found' | 'profile-name-ambiguous',
  { readonly candidates: readonly string[] }
>;

/** These ids have no short name, because their last word is an ordinary one. */
const STRUCTURAL_IDS = ['generic-agent', 'human-in-charge'];

/** Finds a profile by its id, or by its short name: `pedro` finds `python-pedro`. */
export function findProfile(
  catalog: ProfileCatalog,
  name: string,
): Result<AgentProfile, ProfileLookupError | CatalogError> {
  const loaded = catalog.entries.map(({ profile }) => profile.profileId);
  // A profile that failed to load keeps its name, so that asking for it gives the reason.
  const ids = [
    ...new Set([...loaded, ...catalog.errors.flatMap(({ profileId }) => profileId ?? [])]),
  ];
  const isShortFor = (id: string) =>
    id.toLowerCase().endsWith(`-${name}`.toLowerCase()) && !STRUCTURAL_IDS.includes(id);
  const candidates = ids.includes(name) ? [name] : ids.filter(isShortFor).sort(compareText);
  if (candidates.length > 1) {
    return err({
      code: 'profile-name-ambiguous',
      candidates,
      message: `${quote(name)} could be ${listSome(candidates)}. Use the full id.`,
    });
  }
  const isWanted = ({ profileId }: { profileId: string | null }) =>
    profileId === (candidates[0] ?? name);
  const profile = catalog.profiles.find(isWanted);
  if (profile) return ok(profile);
  return err(
    catalog.errors.findLast(isWanted) ?? {
      code: 'profile-not-found',
      candidates,
      message: `No profile is called ${quote(name)}. Loaded: ${listSome(loaded) || 'none'}.`,
    },
  );
}

/** The profiles that list the role at any position. */
export function profilesWithRole(catalog: ProfileCatalog, role: Role): AgentProfile[] {
  return catalog.profiles.filter(({ roles }) => roles.includes(role));
}

/** A profile's ancestors' ids, nearest first. It includes a missing parent, and stops before a repeat. */
export function ancestorsOf(catalog: ProfileCatalog, profileId: string): string[] {
  const parents = new Map(
    catalog.entries.map(({ profile, parent }) => [profile.profileId, parent]),
  );
  const seen = new Set([profileId]);
  for (const id of seen) seen.add(parents.get(id) ?? profileId);
  return [...seen].slice(1);
}
