import assert from 'node:assert/strict';
import { once } from 'node:events';
import { request, type IncomingMessage, type RequestOptions } from 'node:http';
import { join } from 'node:path';

export async function checkServer(url: string, root: string): Promise<void> {
  const ask = async (options: RequestOptions) => {
    const [response] = (await once(request(url, options).end(), 'response')) as [IncomingMessage];
    return response.destroy();
  };
  const { port } = new URL(url);
  const shed = 'kitty-specs/001-garden-shed';
  const cases: [RequestOptions, number][] = [
    [{ headers: { host: `localhost:${port}` } }, 200],
    [{ headers: { host: `example.invalid:${port}` } }, 403],
    [{ headers: { host: `localhost.example.invalid:${port}` }, path: '/events' }, 403],
    [{ headers: { host: '127.0.0.1:1' }, path: `/api?mission=${shed}` }, 403],
    [{ method: 'POST' }, 405],
    [{ path: '/../main.ts' }, 404],
    [{ path: `/api?mission=${shed}&wp=WP01` }, 200],
    [{ path: `/api?mission=${shed}&wp=../meta.json` }, 404],
    [{ path: `/api?mission=kitty-specs/../${shed}` }, 404],
    [{ path: `/api?mission=${encodeURIComponent(join(root, shed))}` }, 404],
  ];
  for (const [options, status] of cases) {
    const { statusCode, headers } = await ask(options);
    assert.equal(statusCode, status, JSON.stringify(options));
    assert.match(String(headers['content-security-policy']), /^default-src 'none'; /);
  }
}
