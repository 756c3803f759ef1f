import { join } from 'node:path';
import {
  parseAgentProfile,
  rankProfiles,
  renderAgentProfile,
  Role,
  type TaskContext,
} from 'worklanes';
import { loadProfiles } from 'worklanes/node';
import { must } from '../support/results.js';
import type { Tally } from './tally.js';

interface Ranking {
  readonly error?: string;
  readonly ranking?: unknown;
}

export async function checkProfiles(tally: Tally): Promise<void> {
  const root = join(tally.corpus, 'spec-kitty');
  const catalog = must(await loadProfiles(root, { builtIn: 'packs/built-in/agent_profiles' }));
  tally.check('catalogues with no error or warning', [
    ['built-in', [...catalog.errors, ...catalog.diagnostics], []],
  ]);
  tally.check(
    'profiles',
    tally.expected('profiles').map(([file, expected]) => {
      const { profile, parent } = catalog.entries.find((entry) => entry.file.endsWith(file)) ?? {};
      const {
        profileId: id,
        name,
        roles,
        avatarImage: avatar,
        routingPriority,
        sentinel,
      } = profile ?? {};
      return [
        file,
        { id, name, roles, avatar, parent, routing_priority: routingPriority, sentinel },
        expected,
      ];
    }),
  );
  tally.check(
    'profiles that read back after rendering',
    catalog.entries.map(({ file, profile }) => [
      file,
      must(parseAgentProfile(renderAgentProfile(profile).text)).profile,
      profile,
    ]),
  );
  tally.check(
    'rankings',
    tally
      .text('expected/routing-built-in.jsonl')
      .trim()
      .split('\n')
      .map((line) => {
        const { id, context, expected, corrected } = JSON.parse(line) as {
          id: string;
          context: object;
          expected: Ranking;
          corrected?: Ranking;
        };
        const camel = (key: string) =>
          key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
        const task: TaskContext = Object.fromEntries(
          Object.entries(context).map(([key, value]) => [camel(key), value as unknown]),
        );
        const actual = rankProfiles(catalog, task).match<unknown>(
          (ranked) => ranked.map(({ profile, score }) => [profile.profileId, score]),
          ({ code }) => code,
        );
        return [id, actual, (corrected ?? expected).ranking ?? expected.error];
      }),
  );
  const [best] = must(rankProfiles(catalog, { requiredRole: Role.Reviewer }));
  tally.check('first choice of reviewer', [
    ['reviewer', best?.profile.profileId, 'reviewer-renata'],
  ]);
}
