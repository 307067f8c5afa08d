import { sendJson, serve } from './serve.ts';

export const BEARER = 'u7Kq2mXw9LpT4vRb8NcY3hZd';

const page = (html) => `<!doctype html><html lang="en"><title>Builds</title><h1>Builds</h1>${html}<script>
  const shield = () => decodeURIComponent(/shield=([^;]*)/.exec(document.cookie)[1]);
  window.api = (path, body, method = body ? 'POST' : 'GET') => fetch('/api/v1' + path, {
    method,
    body: body && JSON.stringify(body),
    headers: { 'content-type': 'application/json', 'x-pass': '${BEARER}', 'x-guard': shield() },
  }).then((answer) => answer.text());
  const [, , team, , build] = location.pathname.split('/');
  if (build) window.loaded = Promise.all([
    api('/teams/' + team + '/builds/' + build + '/log?tail=20'),
    api('/builds/search', { state: 'failed', text: 'what somebody typed' }),
    api('/views', { build }),
  ]);
</script>`;

/** A console with no document. It wants a token and a cookie's value, each in a header with a name of its own. */
export async function startBareConsole(html = '') {
  const state = { shield: 'first/Shield+4821', changes: [] };
  const server = await serve(({ url, method, headers }, body, response) => {
    const { pathname } = new URL(url, 'http://127.0.0.1');
    if (pathname === '/' || pathname.startsWith('/teams/')) {
      const cookie = `shield=${encodeURIComponent(state.shield)}; Path=/`;
      return response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': cookie }).end(page(html));
    }
    if (pathname.startsWith('/open/')) return sendJson(response, {});
    if (pathname === '/api/v1/picture') return response.writeHead(200, { 'content-type': 'image/png' }).end();
    if (!/^\/api\/v1\/(teams|builds|views)\b/.test(pathname)) return sendJson(response, {}, 404);
    if (headers['x-pass'] !== BEARER) return sendJson(response, { error: 'Who are you?' }, 401);
    if (method !== 'GET' && headers['x-guard'] !== state.shield) return sendJson(response, { error: 'Bad guard' }, 403);
    if (method !== 'GET' && !pathname.endsWith('/search')) state.changes.push(`${method} ${pathname} ${body}`);
    sendJson(response, { path: pathname, log: `disk quota exceeded; called with ${BEARER} and ${state.shield}` });
  });
  return { ...server, state };
}
