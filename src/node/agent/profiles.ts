import { dirname, join, resolve } from 'node:path';
import type { ResultAsync } from 'neverthrow';
import * as z from 'zod/mini';
import {
  buildCatalog,
  type CatalogFile,
  type ProfileCatalog,
  type ProfileLayer,
} from '../../agent/catalog.js';
import { DATA_LIMIT } from '../../input/limits.js';
import type { Problem } from '../../input/problem.js';
import { parseFields } from '../../input/schema.js';
import { Files, textOrProblem } from '../files/files.js';
import { mapInSlices } from '../files/pacing.js';
import { openSite, realFolder } from '../project/site.js';

/** Where profiles are. Paths are relative to the project's root, and a missing folder is empty. */
export interface ProfileFolders {
  /** `packs/built-in/agent_profiles` of a Spec Kitty installation. The graph beside it is read too. */
  readonly builtIn?: string | undefined;
  readonly org?: readonly string[] | undefined;
  /** By default `.kittify/doctrine/agent_profiles`, `.kittify/profiles` and `.kittify/agent_profiles`. */
  readonly project?: readonly string[] | undefined;
  /** Leaves out profiles whose `applies_to_languages` has none of these. */
  readonly languages?: readonly string[] | undefined;
}

const PROJECT_FOLDERS = [
  '.kittify/doctrine/agent_profiles',
  '.kittify/profiles',
  '.kittify/agent_profiles',
];

interface Folder {
  readonly layer: ProfileLayer;
  readonly path: string;
  readonly files: Files;
}

function readFile(files: Files, file: string): CatalogFile {
  return {
    file,
    text: textOrProblem(files.text(file, DATA_LIMIT)),
  };
}

async function readFolder({ layer, path, files }: Folder) {
  const names = files.walk(path);
  if (names.isErr()) return [{ layer, file: path, text: names.error }];
  // A link that cannot be followed may hide profiles, so it is reported like a bad file.
  const profiles = names.value.filter(
    (name) => /\.agent\.ya?ml$/i.test(name) || files.locate(join(path, name)).isErr(),
  );
  return mapInSlices(profiles, (name) => ({ layer, ...readFile(files, join(path, name)) }));
}

/** Loads every `*.agent.yaml` under the folders, at any depth, into a catalogue. */
export function loadProfiles(
  root: string,
  options: ProfileFolders = {},
): ResultAsync<ProfileCatalog, Problem<'folder-not-found' | 'invalid-request'>> {
  const texts = z.optional(z.array(z.string()));
  const schema = z.object({
    builtIn: z.optional(z.string()),
    org: texts,
    project: texts,
    languages: texts,
  });
  return parseFields(schema, options, { invalid: 'invalid-request' })
    .andThen(() => openSite(root))
    .asyncMap(async (site) => {
      // A folder that the caller names may be anywhere. It widens the boundary by itself alone.
      const named = (layer: ProfileLayer, given: string): Folder => {
        const path = realFolder(resolve(site.root, given)).unwrapOr(resolve(site.root, given));
        return {
          layer,
          path,
          files: new Files({ roots: [path, site.repository?.checkout.path ?? site.root] }),
        };
      };
      const usual = (path: string): Folder => ({
        layer: 'project',
        path: join(site.root, path),
        files: site.newFiles(),
      });
      const builtIn = options.builtIn === undefined ? [] : [named('builtin', options.builtIn)];
      const folders = [
        ...builtIn,
        ...(options.org ?? []).map((path) => named('org', path)),
        ...(options.project?.map((path) => named('project', path)) ?? PROJECT_FOLDERS.map(usual)),
      ];
      const [graph] = builtIn.map(({ path }) =>
        readFile(
          new Files({ roots: [dirname(path)] }),
          join(dirname(path), 'agent_profile.graph.yaml'),
        ),
      );
      const profiles = (await Promise.all(folders.map(readFolder))).flat();
      return buildCatalog({ profiles, graph, languages: options.languages });
    });
}
