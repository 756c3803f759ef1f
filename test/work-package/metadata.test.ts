import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  agentAssignmentSchema,
  parseAgentAssignment,
  parseWPMetadata,
  resolveAgent,
} from 'worklanes';
import {
  camel,
  camelKeys,
  codeOf,
  codesOf,
  errorOf,
  must,
  refusal,
  vectors,
} from '../support/index.js';

const withKeys = (yaml) => `---\nwork_package_id: WP01\n${yaml}\n---\n`;

describe('parseWPMetadata', () => {
  it.each(vectors('wp-parse').filter(({ text }) => text !== undefined))(
    '$name',
    ({ text, expected }) => {
      const result = parseWPMetadata(text);
      if (expected.error) return expect(refusal(errorOf(result))).toEqual(expected);
      const metadata = must(result);
      const {
        work_package_id: id = 'WP01',
        title,
        subtasks = [],
        shell_pid: pid,
        ...others
      } = expected.fields;
      expect(metadata).toMatchObject({
        id,
        title: expected.display_title ?? title ?? /^title: (.*)/m.exec(text)?.[1] ?? id,
        body: expected.body ?? 'Body\n',
        subtasks: subtasks.map((subtask) => subtask.id ?? subtask),
      });
      if (pid !== undefined) expect(metadata.frontmatter.shell_pid).toBe(String(pid ?? ''));
      for (const [key, value] of Object.entries(others)) {
        expect(camel(key) in metadata ? metadata[camel(key)] : metadata.frontmatter[key]).toEqual(
          value,
        );
      }
    },
  );

  it('gives the line of a YAML error within the file', () => {
    expect(errorOf(parseWPMetadata(withKeys('title: Fix: it')))).toMatchObject({
      code: 'frontmatter-invalid-yaml',
      line: 3,
    });
  });

  it('finds the id of a subtask in each form', () => {
    expect(
      must(parseWPMetadata(withKeys('subtasks:\n- T1\n- id: T2\n- T3: Sand it\n-\n- [x]')))
        .subtasks,
    ).toEqual(['T1', 'T2', 'T3', '["x"]']);
  });

  it('reads a file whose lines end in a lone CR', () => {
    expect(
      must(parseWPMetadata(`${withKeys('title: Old')}Body\n`.replaceAll('\n', '\r'))),
    ).toMatchObject({ title: 'Old', body: 'Body\n' });
  });

  it('reads back any title', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'grapheme' }), (title) => {
        expect(
          must(parseWPMetadata(withKeys(`title: ${JSON.stringify(`(${title})`)}`))).title,
        ).toBe(`(${title})`);
      }),
    );
  });

  it('refuses YAML past its limits', () => {
    const bomb = Array.from(
      { length: 30 },
      (_, level) => `k${level + 1}: &a${level + 1} [*a${level}, *a${level}]`,
    );
    expect(codeOf(parseWPMetadata(withKeys(`k0: &a0 [x]\n${bomb.join('\n')}`)))).toBe(
      'input-too-large',
    );
    expect(codeOf(parseWPMetadata(withKeys('loop: &a [*a]')))).toBe('input-too-deep');
    expect(codeOf(parseWPMetadata(withKeys(`deep: ${'['.repeat(200)}${']'.repeat(200)}`)))).toBe(
      'input-too-deep',
    );
    expect(codeOf(parseWPMetadata(withKeys(`long: ${'x'.repeat(1 << 20)}`)))).toBe(
      'input-too-large',
    );
    expect(codeOf(parseWPMetadata(withKeys('') + 'x'.repeat(2 << 20)))).toBe('ok');
  });
});

describe('resolveAgent', () => {
  it.each(vectors('agent-assignment'))('$name', ({ frontmatter, expected }) => {
    const yaml = Object.entries(frontmatter).map(
      ([key, value]) => `${key}: ${JSON.stringify(value)}`,
    );
    for (const fields of [
      must(parseWPMetadata(withKeys(yaml.join('\n')))),
      camelKeys(frontmatter, ['agent']),
    ]) {
      expect(
        resolveAgent(fields).match(
          (agent) => agent,
          ({ code }) => ({ error: code }),
        ),
      ).toEqual(camelKeys(expected));
    }
  });

  it('warns when a model with a colon shifts the parts', () => {
    expect(
      codesOf(must(parseWPMetadata(withKeys('agent: a:llama3:8b:pedro:implementer'))).diagnostics),
    ).toEqual(['agent-extra-parts']);
  });

  it('leaves an assignment unchanged, and restores one after JSON', () => {
    const agent = must(parseAgentAssignment({ tool: 'codex', model: 'large' }));
    expect(must(resolveAgent({ agent, role: 'reviewer' }))).toEqual(agent);
    expect(agentAssignmentSchema.parse(JSON.parse(JSON.stringify(agent)))).toEqual(agent);
    expect(must(resolveAgent({ agent: { profileId: 'pedro' } }))).toMatchObject({
      tool: 'unknown',
      profileId: 'pedro',
    });
    expect(must(parseAgentAssignment('codex:large')).model).toBe('large');
    expect(refusal(errorOf(parseAgentAssignment({ tool: '', model: 'm' })))).toEqual({
      error: 'agent-invalid',
      field: 'tool',
    });
    expect(codeOf(resolveAgent(null))).toBe('agent-invalid');
    expect(codeOf(parseAgentAssignment(7))).toBe('agent-invalid');
  });
});
