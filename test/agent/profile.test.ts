import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  agentProfileSchema,
  KNOWN_ROLES,
  parseAgentProfile,
  parseRole,
  renderAgentProfile,
  Role,
  roleSchema,
} from 'worklanes';
import { camelKeys, codeOf, codesOf, errorOf, must, vectors } from '../support/index.js';

const BASE =
  'profile-id: tess\nname: Tess\npurpose: Tests\nspecialization: {primary-focus: tests}\n';

describe('roles', () => {
  it.each(vectors('roles'))('$name', ({ input, expected }) => {
    expect(
      parseRole(input).match(
        (value) => ({ value, known: KNOWN_ROLES.includes(value) }),
        ({ code }) => ({ error: code }),
      ),
    ).toEqual(expected);
  });

  it('serialises as a plain string', () => {
    expect(JSON.stringify(Role.Reviewer)).toBe('"reviewer"');
    expect(roleSchema.parse('Reviewer')).toBe(Role.Reviewer);
  });
});

describe('parseAgentProfile', () => {
  it.each(vectors('profile-parse'))(
    '$name',
    ({ text, expected: { error, field, warnings = [], ...fields } }) => {
      const result = parseAgentProfile(text);
      if (error)
        return expect(errorOf(result)).toMatchObject({ code: error, ...(field && { field }) });
      expect(must(result)).toMatchObject({
        profile: camelKeys(fields),
        diagnostics: camelKeys(warnings),
      });
    },
  );

  it.each(['Implementer', 'a, b', 'null'])(
    'gives a replacement for role %j that can be pasted',
    (role) => {
      const { profile, diagnostics } = must(parseAgentProfile(`${BASE}role: "${role}"\n`));
      expect(diagnostics[0].message).toMatch(/tess.*role:/);
      expect(diagnostics[0].message).toContain(diagnostics[0].replacement);
      expect(must(parseAgentProfile(BASE + diagnostics[0].replacement))).toEqual({
        profile,
        diagnostics: [],
      });
    },
  );

  it('reads a key with no value as empty, and reports a second spelling of a key', () => {
    const { profile, diagnostics } = must(
      parseAgentProfile(
        `${BASE}roles: [a]\ncapabilities:\ndescription:\ncollaboration:\ncontext-sources:\nprofile_id: other\n`,
      ),
    );
    expect(profile).toMatchObject({
      profileId: 'tess',
      capabilities: [],
      description: '',
      collaboration: {},
    });
    expect(diagnostics).toMatchObject([{ code: 'profile-field-unknown', field: 'profile_id' }]);
  });

  it('refuses an object that is not plain data', () => {
    expect(codeOf(parseAgentProfile({ effort: 1n, defaulted: ['effort'] }))).toBe(
      'profile-field-invalid',
    );
    const loop = {};
    loop.specialization = loop;
    expect(codeOf(parseAgentProfile(loop))).toBe('input-too-deep');
  });
});

describe('renderAgentProfile', () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('null', '~', '1.0', 'true', '---', 'a: b', '# c', ' x\n'),
  );
  const name = text.filter((value) => value !== '');
  const texts = fc.array(text, { maxLength: 3 });
  const fields = fc.record(
    {
      profileId: name,
      name: text,
      purpose: text,
      roles: fc.array(name, { minLength: 1, maxLength: 3 }),
      specialization: fc.record(
        { primaryFocus: text, avoidanceBoundary: text },
        { requiredKeys: ['primaryFocus'] },
      ),
      avatarImage: fc.option(text),
      specializesFrom: fc.option(name),
      schemaVersion: fc.constantFrom('1.0', '2'),
      routingPriority: fc.integer({ min: 0, max: 100 }),
      sentinel: fc.boolean(),
      appliesToLanguages: texts,
      specializationContext: fc.option(fc.record({ filePatterns: texts }, { requiredKeys: [] })),
      modeDefaults: fc.array(fc.record({ mode: text, description: text, useCase: text }), {
        maxLength: 2,
      }),
      excluding: fc.oneof(texts, fc.record({ 'directive-references': texts })),
      unknownKeys: fc.record({ colour: text }),
    },
    { requiredKeys: ['profileId', 'name', 'purpose', 'roles', 'specialization'] },
  );

  it('gives text, and JSON, that read back as the same profile', () => {
    fc.assert(
      fc.property(fields, (given) => {
        const { profile } = must(parseAgentProfile(given));
        expect(must(parseAgentProfile(renderAgentProfile(profile).text)).profile).toEqual(profile);
        expect(agentProfileSchema.parse(JSON.parse(JSON.stringify(profile)))).toEqual(profile);
      }),
    );
  });

  it('writes what was set or changed, and no default that would block inheritance', () => {
    const { profile } = must(
      parseAgentProfile(`${BASE}role: reviewer\nspecializes-from: parent\n`),
    );
    const { text: written, diagnostics } = renderAgentProfile({ ...profile, model: 'opus' });
    expect(written).toContain('model: opus');
    expect(written).not.toMatch(/routing-priority|^role:/m);
    expect(codesOf(diagnostics)).toEqual(['profile-lineage-key']);
  });
});
