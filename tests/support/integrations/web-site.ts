import { serve } from '../serve.ts';

const PARAGRAPH = '<p>A timeout means that the warehouse did not answer within the limit, which is thirty seconds.</p>';

/** A site with an article, plain text of any length, and `/go?to=…`, which redirects. */
export async function startSite() {
  const site = await serve((request, _body, response) => {
    const { pathname, searchParams } = new URL(request.url, site.url);
    if (pathname === '/go') return response.writeHead(302, { location: searchParams.get('to') ?? '/go' }).end();
    const send = (type, content) => response.writeHead(200, { 'content-type': type }).end(content);
    if (pathname === '/gone') return response.writeHead(404).end();
    if (pathname === '/photo') return send('image/png', 'png');
    if (pathname === '/latin') return send('text/plain; charset=iso-8859-1', Buffer.from('café', 'latin1'));
    if (pathname !== '/article') return send('text/plain', site.text);
    send(
      'text/html',
      `<!doctype html><title>Timeouts</title><script>fetch('/script')</script><nav><a href="/">Site menu</a></nav>
      <article><h2>Causes</h2>${PARAGRAPH.repeat(8)}<p hidden>Unseen words</p><img src="/pixel">
      <ul><li>Raise <a href="limits">the limit</a></li></ul><pre>timeout: 60\n  unit: s</pre></article>`,
    );
  });
  return Object.assign(site, { host: new URL(site.url).host, text: 'Plain words.' });
}
