import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** A loopback server that records every request. `handle` gets the request, its body as text, and the response. */
export async function serve(handle) {
  const received = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => '');
    received.push({ method: request.method, url: request.url, headers: request.headers, body });
    await handle(request, body, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    received,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export function sendJson(response, value, status = 200) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
}
