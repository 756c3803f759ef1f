import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { answer, refusal } from './api.js';
import { ASSETS, type Reply } from './assets.js';
import type { Feed } from './feed.js';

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

function send(response: ServerResponse, { status, type, body }: Reply): void {
  response.writeHead(status, { 'content-type': `${type}; charset=utf-8` }).end(body);
}

async function route(feed: Feed, request: IncomingMessage, response: ServerResponse) {
  const [path = '', ...query] = (request.url ?? '').split('?');
  if (!isOwnHost(request)) send(response, refusal(403, 'Use 127.0.0.1 or localhost.'));
  else if (request.method !== 'GET') send(response, refusal(405, 'Only GET is served.'));
  else if (path === '/events') feed.subscribe(response);
  else if (path === '/api')
    send(response, await answer(feed, new URLSearchParams(query.join('?'))));
  else send(response, ASSETS.get(path) ?? refusal(404, 'There is no such page.'));
}

export function handlerFor(feed: Feed): RequestListener {
  return (request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    route(feed, request, response).catch((error: unknown) => {
      console.error(error);
      response.destroy();
    });
  };
}
