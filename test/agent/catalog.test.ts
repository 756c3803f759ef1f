import { describe, expect, it } from 'vitest';
import {
  ancestorsOf,
  buildCatalog,
  findProfile,
  parseAgentProfile,
  profilesWithRole,
  rankProfiles,
  Role,
} from 'worklanes';
import { camelKeys, codeOf, codesOf, errorOf, must, refusal, vectors } from '../support/index.js';

const layer = (name, profiles) =>
  profiles.map((profile, index) => ({
    layer: name,
    file: `${name}/${index}`,
    text: typeof profile === 'string' ? profile : JSON.stringify(profile),
  }));
const catalogOf = (profiles, extra = {}) =>
  buildCatalog({ profiles: layer('project', profiles), ...extra });
const profile = (id, extra = {}) => ({
  'profile-id': id,
  name: id,
  roles: ['implementer'],
  purpose: 'p',
  specialization: { 'primary-focus': 'f' },
  ...extra,
});

/** The vectors leave out lineage, and keys at their default. */
const content = (resolved) => ({ ...resolved, specializesFrom: null, defaulted: [] });
const expectedContent = (keys) =>
  keys.error ? keys : content(must(parseAgentProfile(JSON.stringify(keys))).profile);

describe('hierarchy', () => {
  it.each(vectors('profile-hierarchy'))('$name', ({ profiles, expected }) => {
    const catalog = catalogOf(profiles);
    for (const [id, { ancestors, children, resolved }] of Object.entries(expected.profiles)) {
      expect(ancestorsOf(catalog, id)).toEqual(ancestors);
      expect(
        catalog.entries
          .filter(({ parent }) => parent === id)
          .map((entry) => entry.profile.profileId),
      ).toEqual(children);
      expect(findProfile(catalog, id).match(content, refusal)).toEqual(expectedContent(resolved));
    }
    expect(codesOf(catalog.errors).includes('profile-lineage-cycle')).toBe(expected.has_cycle);
    for (const [child, parent] of expected.dangling)
      expect(errorOf(findProfile(catalog, child)).message).toContain(
        `${child} specializes from ${parent}`,
      );
  });

  it('survives an exclusion under the key __proto__', () => {
    expect(
      catalogOf([profile('a', { excluding: JSON.parse('{"__proto__": {"a": 1}}') })]).profiles,
    ).toHaveLength(1);
  });

  it('takes the first parent from the graph, unless the file names one', () => {
    const edge = (source, target, relation = 'specializes_from') => ({
      source: `agent_profile:${source}`,
      target: `agent_profile:${target}`,
      relation,
    });
    const graph = {
      file: 'graph',
      text: JSON.stringify({
        edges: [edge('c', 'b'), edge('c', 'a'), edge('d', 'a'), edge('b', 'a', 'delegates_to')],
      }),
    };
    const { entries } = catalogOf(
      [profile('a'), profile('b'), profile('c'), profile('d', { 'specializes-from': 'b' })],
      { graph },
    );
    expect(entries.map(({ parent }) => parent)).toEqual([null, null, 'a', 'b']);
    expect(
      catalogOf([profile('a')], { graph: { file: 'graph', text: 'edges: 1' } }).errors,
    ).toMatchObject([{ code: 'profile-graph-invalid', file: 'graph' }]);
  });

  it('refuses the far end of a chain of 10,000 parents, and keeps the near end', () => {
    const chain = Array.from({ length: 10_001 }, (_, index) =>
      profile(`p${index}`, index ? { 'specializes-from': `p${index - 1}` } : {}),
    );
    const catalog = catalogOf(chain.reverse());
    expect(catalog.profiles).toHaveLength(101);
    expect(codeOf(findProfile(catalog, 'p10000'))).toBe('input-too-deep');
    expect(ancestorsOf(catalog, 'p10000')).toHaveLength(10_000);
  });
});

describe('layers', () => {
  it.each(vectors('profile-layers'))(
    '$name',
    ({ built_in, org, project, active_languages, expected }) => {
      const profiles = [
        ...layer('project', project),
        ...layer('org', org),
        ...layer('builtin', built_in),
      ];
      const catalog = buildCatalog({ profiles, languages: active_languages ?? undefined });
      expect(catalog.profiles.map(content)).toEqual(
        Object.values(expected.resolved).map(expectedContent),
      );
      expect(catalog.errors).toHaveLength(expected.skipped);
      expect(
        Object.fromEntries(catalog.entries.map((entry) => [entry.profile.profileId, entry.layer])),
      ).toMatchObject(expected.layers ?? {});
    },
  );
});

describe('lookup', () => {
  const catalog = catalogOf([
    profile('python-pedro'),
    profile('java-sam', { roles: ['architect', 'implementer'] }),
    profile('go-sam', { roles: ['curator'] }),
    profile('generic-agent'),
  ]);

  it('finds short names, and lists the candidates of an ambiguous one', () => {
    expect(must(findProfile(catalog, 'Pedro')).profileId).toBe('python-pedro');
    expect(errorOf(findProfile(catalog, 'sam'))).toMatchObject({
      code: 'profile-name-ambiguous',
      candidates: ['go-sam', 'java-sam'],
    });
    expect(codeOf(findProfile(catalogOf([profile('python-pedro', { roles: [] })]), 'pedro'))).toBe(
      'profile-roles-missing',
    );
    expect(codeOf(findProfile(catalog, 'agent'))).toBe('profile-not-found');
    expect(codeOf(findProfile(catalogOf([]), 'any'))).toBe('profile-not-found');
  });

  it('finds a role at any position', () => {
    expect(profilesWithRole(catalog, Role.Implementer).map(({ profileId }) => profileId)).toEqual([
      'python-pedro',
      'java-sam',
      'generic-agent',
    ]);
  });
});

describe('routing', () => {
  it.each(vectors('routing-synthetic'))('$name', ({ profiles, context, expected }) => {
    const sorted = profiles.toSorted((a, b) => a['profile-id'].localeCompare(b['profile-id']));
    expect(
      must(rankProfiles(catalogOf(sorted), camelKeys(context))).map((ranked) => [
        ranked.profile.profileId,
        ranked.score,
      ]),
    ).toEqual(expected.ranking);
  });

  it.each([
    ['*.py', './a.py', 1],
    ['app/(auth)/*', 'app/(auth)/page.tsx', 1],
    ['a?b', 'a/b', 1],
    ['src/**/a', 'src/xa', 0],
    ['{a,b{c,d}}.ts', 'bd.ts', 1],
    ['{a', '{a', 1],
    ['[]x]', ']', 1],
    ['a*', 'b', 0],
    [`${'*a'.repeat(30)}*b`, 'a'.repeat(200), 0],
  ])('matches %s against %s', (pattern, path, files) => {
    const catalog = catalogOf([
      profile('a', { 'specialization-context': { 'file-patterns': [pattern] } }),
    ]);
    expect(must(rankProfiles(catalog, { filePaths: [path] }))[0].terms.files).toBe(files);
  });

  it('shows the terms, and leaves sentinels out unless asked', () => {
    const catalog = catalogOf([
      profile('a', { 'specialization-context': { 'file-patterns': ['', 'src/**/*.py'] } }),
      profile('human', { sentinel: true }),
    ]);
    expect(
      must(rankProfiles(catalog, { filePaths: ['src/a.py'], currentWorkload: 9 })).map(
        ({ terms }) => terms,
      ),
    ).toEqual([
      {
        language: 0,
        framework: 0,
        files: 1,
        keywords: 0,
        role: 0,
        priority: 0.5,
        workload: 0.7,
        fit: 1,
      },
    ]);
    expect(must(rankProfiles(catalog, { requiredRole: 'human' }))).toHaveLength(1);
    expect(codeOf(rankProfiles(catalog, { complexity: 'huge' }))).toBe('task-context-invalid');
    expect(codeOf(rankProfiles(catalog, { requiredRole: '' }))).toBe('task-context-invalid');
  });
});
