import { unwrapText, type FileText } from '../format/file-text.js';
import { inFile, type FileCode, type Problem } from '../problem/problem.js';
import type { Mapping } from '../schema/mapping.js';
import { exclude, override } from './inheritance.js';
import { joinLineages, parseGraph, type LineageCode } from './lineage.js';
import {
  parseProfileDocument,
  toProfile,
  type ProfileCode,
  type ProfileDiagnostic,
} from './profile-file.js';
import type { AgentProfile } from './profile.js';

/** Where a profile comes from. A later layer wins. */
export type ProfileLayer = 'builtin' | 'org' | 'project';

/** The text of a file, or why it could not be read. */
export interface CatalogFile {
  readonly file: string;
  readonly text: FileText;
}

/** What a catalog is made from. */
export interface CatalogSources {
  /** Within a layer, a later file wins. */
  readonly profiles: readonly (CatalogFile & { readonly layer: ProfileLayer })[];
  /** An `agent_profile.graph.yaml`, for parents that the profiles themselves do not name. */
  readonly graph?: CatalogFile | undefined;
  /** Leaves out profiles whose `applies_to_languages` has none of these. */
  readonly languages?: readonly string[] | undefined;
  /** The ids of the profiles that the project uses. All of them, by default. */
  readonly activated?: readonly string[] | undefined;
}

/** A profile that loaded, before inheritance. */
export interface CatalogEntry {
  readonly profile: AgentProfile;
  readonly layer: ProfileLayer;
  readonly file: string;
  /** From `specializes-from`, else from the graph. */
  readonly parent: string | null;
}

/** A file that did not load, or a profile that could not be joined with its ancestors. */
export type CatalogError = Problem<
  ProfileCode | LineageCode | FileCode | 'profile-graph-invalid',
  { readonly layer: ProfileLayer; readonly profileId: string | null }
>;

/** A team's profiles. */
export interface ProfileCatalog {
  /** With inheritance applied, in the order of loading. Those that are not activated, or have a broken lineage, are left out. */
  readonly profiles: readonly AgentProfile[];
  readonly entries: readonly CatalogEntry[];
  readonly errors: readonly CatalogError[];
  readonly diagnostics: readonly (
    ProfileDiagnostic | Problem<'profile-pack-skipped' | 'profile-activation-unknown'>
  )[];
}

interface Loaded extends Omit<CatalogEntry, 'parent'> {
  readonly keys: Mapping;
}

const LAYERS: readonly ProfileLayer[] = ['builtin', 'org', 'project'];

function applies(
  { appliesToLanguages }: AgentProfile,
  languages: readonly string[] | undefined,
): boolean {
  const scope = appliesToLanguages.map((language) => language.toLowerCase());
  const isUnscoped = scope.every((language) => language === 'any' || language === 'all');
  return (
    !languages || isUnscoped || languages.some((language) => scope.includes(language.toLowerCase()))
  );
}

function loadLayers(
  sources: CatalogSources,
  errors: CatalogError[],
  diagnostics: ProfileDiagnostic[],
): Map<string, Loaded> {
  const builtIn = new Map<unknown, Mapping>();
  const loaded = new Map<string, Loaded>();
  for (const source of sources.profiles.toSorted(
    (a, b) => LAYERS.indexOf(a.layer) - LAYERS.indexOf(b.layer),
  )) {
    const { file, layer } = source;
    const document = unwrapText(source.text).andThen(parseProfileDocument);
    const id = document.unwrapOr(null)?.keys['profile-id'];
    const base = layer === 'builtin' ? undefined : builtIn.get(id);
    const entry = document.andThen(({ keys: own }) => {
      const keys = base ? override(base, own) : own;
      return toProfile(keys).map((profile) => ({ profile, keys, layer, file }));
    });
    if (entry.isErr()) {
      errors.push({
        ...inFile(file, entry.error),
        layer,
        profileId: typeof id === 'string' ? id : null,
      });
      continue;
    }
    for (const diagnostic of document.unwrapOr(null)?.diagnostics ?? [])
      diagnostics.push(inFile(file, diagnostic));
    if (layer === 'builtin') builtIn.set(id, entry.value.keys);
    if (applies(entry.value.profile, sources.languages))
      loaded.set(entry.value.profile.profileId, entry.value);
  }
  return loaded;
}

/** Layers profiles and applies inheritance. A bad file or lineage is reported, and hides no other. */
export function buildCatalog(sources: CatalogSources): ProfileCatalog {
  const errors: CatalogError[] = [];
  const diagnostics: ProfileDiagnostic[] = [];
  const loaded = loadLayers(sources, errors, diagnostics);
  const { graph } = sources;
  const edges = graph && unwrapText(graph.text).andThen(parseGraph);
  const parents = edges?.unwrapOr(undefined);
  if (graph && edges?.isErr())
    errors.push({ ...inFile(graph.file, edges.error), layer: 'builtin', profileId: null });

  const family = new Map(
    [...loaded].map(([id, entry]) => [
      id,
      {
        ...entry,
        parent: entry.profile.specializesFrom || (parents?.get(id) ?? null),
      },
    ]),
  );
  const activated = sources.activated && new Set(sources.activated);
  const joined = joinLineages(family);
  const profiles = [...family].flatMap(([profileId, { profile, keys, parent, file, layer }]) => {
    if (activated?.has(profileId) === false) return [];
    if (parent === null && profile.excluding === null) return [profile];
    const resolved = joined
      .get(profileId)
      ?.andThen((whole) => toProfile(exclude(whole.keys, keys.excluding)));
    if (resolved?.isErr()) errors.push({ ...inFile(file, resolved.error), layer, profileId });
    return resolved?.isOk() ? [resolved.value] : [];
  });
  const entries = [...family.values()].map(({ profile, layer, file, parent }) => ({
    profile,
    layer,
    file,
    parent,
  }));
  return { profiles, entries, errors, diagnostics };
}
