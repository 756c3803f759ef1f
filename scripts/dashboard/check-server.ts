import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request, type IncomingMessage, type RequestOptions } from 'node:http';
import { join } from 'node:path';
import type { Screen } from '../../examples/dashboard/server/screen.js';

export async function checkServer(url: string, root: string): Promise<void> {
  const ask = async (options: RequestOptions) => {
    const [response] = (await once(request(url, options).end(), 'response')) as [IncomingMessage];
    return response.destroy();
  };
  const { port } = new URL(url);
  const shed = '001-garden-shed';
  const cases: [RequestOptions, number][] = [
    [{ headers: { host: `localhost:${port}` } }, 200],
    [{ headers: { host: `example.invalid:${port}` } }, 403],
    [{ headers: { host: `localhost.example.invalid:${port}` }, path: '/screen' }, 403],
    [{ headers: { host: '127.0.0.1:1' }, path: `/screen?mission=${shed}` }, 403],
    [{ method: 'POST' }, 405],
    [{ path: '/../main.ts' }, 404],
  ];
  for (const [options, status] of cases) {
    const { statusCode, headers } = await ask(options);
    assert.equal(statusCode, status, JSON.stringify(options));
    assert.match(String(headers['content-security-policy']), /^default-src 'none'; /);
  }

  const screenOf = async (query: Record<string, string>) =>
    (await (await fetch(`${url}screen?${String(new URLSearchParams(query))}`)).json()) as Screen;
  for (const mission of [`../kitty-specs/${shed}`, join(root, 'kitty-specs', shed)])
    assert.ok('cause' in (await screenOf({ mission })).mission, mission);
  const { panel } = await screenOf({ mission: shed, wp: '../meta.json' });
  assert.ok(panel && 'cause' in panel.detail);
}
