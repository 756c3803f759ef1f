import assert from 'node:assert/strict';
import { join } from 'node:path';
import { writeTree } from '../support/scratch.js';
import { consumer, run } from '../support/tarball.js';

const PROGRAM = `
  import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
  import { laneSchema, wpIdSchema, wpStateFor, type Result } from 'worklanes';
  import * as z from 'zod';

  export type Parsed = Result<string, never>;
  const inputSchema = { wpId: wpIdSchema, to: laneSchema };
  new McpServer({ name: 'board', version: '1' }).registerTool('move', { inputSchema }, ({ to }) => ({
    content: [{ type: 'text', text: wpStateFor(to).lane }],
  }));
  const move = z.object(inputSchema);
  const described = JSON.stringify(z.toJSONSchema(move, { io: 'input' }));
  console.log(move.parse({ wpId: 'WP01', to: 'doing' }).to, move.safeParse({ wpId: 'WP01', to: 'x' }).success, described.includes('for_review'));`;

/** A user on any zod 4 has one copy of it, and can compose the library's schemas with it. */
export function checkZod(tarball: string, version: string): void {
  const tools = ['typescript@6', '@types/node@20', '@modelcontextprotocol/sdk@1'];
  const root = consumer(tarball, `zod@${version}`, ...tools);
  assert.equal(run(root, 'npm', 'ls', 'zod', '--all', '--parseable').trim().split('\n').length, 1);
  const compilerOptions = {
    strict: true,
    module: 'node16',
    target: 'es2022',
    skipLibCheck: true,
    types: ['node'],
  };
  writeTree(root, { 'use.mts': PROGRAM, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  run(root, join(root, 'node_modules/.bin/tsc'));
  assert.equal(run(root, process.execPath, 'use.mjs'), 'in_progress false true\n');
  console.log(`zod ${version}: one copy serves, and an MCP tool compiles`);
}
