import { dirname, join, resolve } from 'node:path';
import { err, ok, type Result, type ResultAsync } from 'neverthrow';
import * as z from 'zod/mini';
import {
  buildCatalog,
  type CatalogFile,
  type ProfileCatalog,
  type ProfileLayer,
} from '../../agent/catalog.js';
import { packsIn, type Pack } from '../../agent/packs.js';
import { DATA_LIMIT } from '../../format/limits.js';
import type { Problem } from '../../problem/problem.js';
import { parseFields } from '../../schema/fields.js';
import type { Mapping } from '../../schema/mapping.js';
import { parseSettings } from '../../view/project.js';
import { Boundary } from '../files/boundary.js';
import { textOrProblem, unreadable } from '../files/content.js';
import { Files } from '../files/files.js';
import { mapInSlices } from '../files/pacing.js';
import { realFolder, resolveTyped } from '../files/paths.js';
import { withRepository, type Repository } from '../repository/repository.js';
import { readSettings } from '../repository/settings.js';

/** Where profiles are. Paths are relative to the project's root, and a missing folder is empty. */
export interface ProfileFolders {
  /** `packs/built-in/agent_profiles` of a Spec Kitty installation. The graph beside it is read too. */
  readonly builtIn?: string | undefined;
  /** By default, the `agent_profiles` of each pack that `.kittify/config.yaml` declares inside the repository. */
  readonly org?: readonly string[] | undefined;
  /** By default `.kittify/doctrine/agent_profiles`, `.kittify/profiles`, `.kittify/agent_profiles` and `.kittify/charter-packs/agent_profiles`. */
  readonly project?: readonly string[] | undefined;
  /** Leaves out profiles whose `applies_to_languages` has none of these. */
  readonly languages?: readonly string[] | undefined;
}

const GRAPH_FILE = 'agent_profile.graph.yaml';

const PROJECT_FOLDERS = [
  '.kittify/doctrine/agent_profiles',
  '.kittify/profiles',
  '.kittify/agent_profiles',
  '.kittify/charter-packs/agent_profiles',
];

interface Source {
  readonly layer: ProfileLayer;
  readonly path: string;
  readonly files: Files;
}

function readFile(files: Files, file: string): CatalogFile {
  return { file, text: textOrProblem(files.text(file, DATA_LIMIT)) };
}

async function readFolder({ layer, path, files }: Source) {
  const names = files.walk(path);
  if (names.isErr()) return [{ layer, file: path, text: names.error }];
  // A link that cannot be followed may hide profiles, so it is reported like a bad file.
  const profiles = names.value.filter(
    (name) => /\.agent\.ya?ml$/i.test(name) || files.locate(join(path, name)).isErr(),
  );
  return mapInSlices(profiles, (name) => ({ layer, ...readFile(files, join(path, name)) }));
}

/** A repository's own settings must not lead a reader outside it, so such a pack waits until the caller names it. */
function declaredPacks(
  repository: Repository,
  config: Result<Mapping, Problem>,
): Result<string, Problem<'profile-pack-skipped'>>[] {
  const { root, files } = repository;
  const skipped = (message: string) => err({ code: 'profile-pack-skipped', message } as const);
  const locate = ({ name, folder }: Pack) => {
    if (folder === null)
      return skipped(`The pack ${name} has no local_path. Add one in .kittify/config.yaml.`);
    const path = resolveTyped(root, folder);
    return files.locate(path).match(
      ({ stats }) =>
        stats || files.isFolder(dirname(path))
          ? ok(path)
          : skipped(`The pack ${name} is not at ${dirname(path)}. Fetch it, or correct its path.`),
      () =>
        skipped(
          `The pack ${name} is outside the repository, so it is not read. To load it, pass ${path} in "org".`,
        ),
    );
  };
  return config.match(
    (settings) => packsIn(settings).map(locate),
    ({ message }) => [skipped(`The project's packs are unknown. ${message}`)],
  );
}

/** The list is in the charter, where the project's settings name one. Undefined means every profile. */
function activatedProfiles(repository: Repository, config: Mapping) {
  const { root, files } = repository;
  const file = typeof config.charter === 'string' ? resolve(root, config.charter) : undefined;
  const charter = (path: string) =>
    files
      .text(path, DATA_LIMIT)
      .andThen((text) => (text === null ? err(unreadable(path, 'it does not exist')) : ok(text)));
  const list = z.object({ activated_agent_profiles: z.nullish(z.array(z.string())) });
  return (file ? parseSettings(file, charter(file)) : ok(config))
    .andThen((settings) => parseFields(list, settings, { invalid: 'config-invalid' }))
    .map(({ activated_agent_profiles: ids }) => ids ?? undefined)
    .mapErr(({ message }): Problem<'profile-activation-unknown'> => ({
      code: 'profile-activation-unknown',
      message: `Every profile is loaded, since the list of activated ones cannot be read. ${message}`,
    }));
}

async function readCatalog(
  repository: Repository,
  options: ProfileFolders,
): Promise<ProfileCatalog> {
  const { root, git, files } = repository;
  // A folder that the caller names may be anywhere. It widens the boundary by itself alone.
  const named = (layer: ProfileLayer, given: string): Source => {
    const path = realFolder(resolve(root, given)).unwrapOr(resolve(root, given));
    return { layer, path, files: new Files(new Boundary([path, git?.checkout.path ?? root])) };
  };
  const usual = (layer: ProfileLayer, path: string) => ({
    layer,
    path: resolve(root, path),
    files,
  });
  const config = readSettings(repository, 'config.yaml', root);
  const packs = options.org ? [] : declaredPacks(repository, config);
  const builtIn = options.builtIn === undefined ? [] : [named('builtin', options.builtIn)];
  const sources = [
    ...builtIn,
    ...packs.flatMap((pack) => (pack.isOk() ? [usual('org', pack.value)] : [])),
    ...(options.org ?? []).map((path) => named('org', path)),
    ...(options.project?.map((path) => named('project', path)) ??
      PROJECT_FOLDERS.map((path) => usual('project', path))),
  ];
  const [graph] = builtIn
    .map(({ path }) => dirname(path))
    .map((pack) => readFile(new Files(new Boundary([pack])), join(pack, GRAPH_FILE)));
  const profiles = (await Promise.all(sources.map(readFolder))).flat();
  const activation = activatedProfiles(repository, config.unwrapOr({}));
  const activated = activation.unwrapOr(undefined);
  const catalog = buildCatalog({ profiles, graph, languages: options.languages, activated });
  const skipped = [...packs, activation].flatMap((read) => (read.isErr() ? [read.error] : []));
  return { ...catalog, diagnostics: [...skipped, ...catalog.diagnostics] };
}

/** Loads every `*.agent.yaml` under the folders, at any depth, into a catalog. */
export function loadProfiles(
  root: string,
  options: ProfileFolders = {},
): ResultAsync<ProfileCatalog, Problem<'folder-not-found' | 'invalid-request'>> {
  const [text, texts] = [z.optional(z.string()), z.optional(z.array(z.string()))];
  const schema = z.object({ builtIn: text, org: texts, project: texts, languages: texts });
  return parseFields(schema, options, { invalid: 'invalid-request' }).asyncAndThen(() =>
    withRepository(root, async (repository) => ok(await readCatalog(repository, options))),
  );
}
