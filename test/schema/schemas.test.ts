import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { describe, expect, it } from 'vitest';
import * as core from 'worklanes';
import * as lease from 'worklanes/lease';
import * as openspec from 'worklanes/openspec';
import * as z from 'zod';
import { codeOf, copyCase, must, read } from '../support/index.js';

const schemas = Object.entries({ ...core, ...lease, ...openspec }).filter(([name]) =>
  name.endsWith('Schema'),
);
const storedBy = (version) =>
  JSON.parse(read(join(copyCase(`stored-by-${version}`), 'values.json')));
const [oldest, values] = ['0.1.0', '0.2.0'].map(storedBy);

describe.each(schemas)('%s', (name, schema) => {
  it('restores the value that each release stored, and encodes it again', () => {
    for (const stored of [oldest[name] ?? values[name], values[name]]) {
      const value = z.parse(schema, stored);
      expect([value, z.encode(schema, value)]).toEqual([stored, stored]);
    }
    expect([null, 7, '', []].map((input) => z.safeParse(schema, input).success)).toEqual([
      false,
      false,
      false,
      false,
    ]);
  });

  it.each(['input', 'output'])('has a JSON Schema of its %s, which that value fits', (io) => {
    const described = z.fromJSONSchema(z.toJSONSchema(schema, { io }));
    expect([values[name], 7].map((input) => described.safeParse(input).success)).toEqual([
      true,
      false,
    ]);
  });
});

it('gives the one state of a lane, and the reason for a wrong name', () => {
  expect(core.wpStateSchema.parse({ ...values.wpStateSchema, isMergeReady: false })).toBe(
    core.wpStateFor('approved'),
  );
  expect(core.laneSchema.safeParse('dne').error.issues[0].message).toContain('"dne" is not a lane');
  expect([must(core.parseInstant(new Date(0))), codeOf(core.parseInstant('soon'))]).toEqual([
    '1970-01-01T00:00:00+00:00',
    'invalid-time',
  ]);
});

it('makes an MCP tool that advertises the lanes', async () => {
  const server = new McpServer({ name: 'board', version: '1.0.0' });
  const inputSchema = { wpId: core.wpIdSchema, to: core.laneSchema, note: z.string().optional() };
  server.registerTool('move', { inputSchema }, ({ wpId, to }) => ({
    content: [{ type: 'text', text: `${wpId} ${to}` }],
  }));
  const client = new Client({ name: 'test', version: '1.0.0' });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  expect((await client.listTools()).tools[0].inputSchema).toMatchObject({
    properties: { wpId: { type: 'string' }, to: { type: 'string', enum: core.LANES } },
    required: ['wpId', 'to'],
  });
  expect(
    (await client.callTool({ name: 'move', arguments: { wpId: 'WP01', to: 'doing' } })).content[0]
      .text,
  ).toBe('WP01 in_progress');
  await client.close();
});
