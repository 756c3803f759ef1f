import type { IncomingMessage, RequestListener } from 'node:http';
import { ASSETS, type Reply } from './assets.js';
import type { Feed } from './feed.js';
import { screenFor } from './screen.js';

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
  allow: 'GET',
};

/** Another site can point its own name at 127.0.0.1, but its requests still carry that name. */
function isOwnHost({ headers, socket }: IncomingMessage): boolean {
  return ['127.0.0.1', 'localhost'].some(
    (name) => headers.host === new URL(`http://${name}:${socket.localPort ?? 0}`).host,
  );
}

const refusal = (status: number, body: string): Reply => ({ status, type: 'text/plain', body });

async function replyTo(request: IncomingMessage, feed: Feed): Promise<Reply> {
  const [path = '', ...query] = (request.url ?? '').split('?');
  if (!isOwnHost(request)) return refusal(403, 'Use 127.0.0.1 or localhost.');
  if (request.method !== 'GET') return refusal(405, 'Only GET is served.');
  if (path !== '/screen') return ASSETS.get(path) ?? refusal(404, 'There is no such page.');
  const screen = await screenFor(feed, new URLSearchParams(query.join('?')), new Date());
  return { status: 200, type: 'application/json', body: JSON.stringify(screen) };
}

export function handlerFor(feed: Feed): RequestListener {
  return (request, response) =>
    void replyTo(request, feed).then(
      ({ status, type, body }) =>
        response
          .writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` })
          .end(body),
      (error: unknown) => {
        console.error(error);
        response.destroy();
      },
    );
}
