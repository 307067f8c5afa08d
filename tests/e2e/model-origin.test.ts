import { expect, onTestFinished, test } from 'vitest';
import { connectModel, enableConsole } from '../../cli/browser/extension.ts';
import { launchBrowser } from '../../cli/browser/launch.ts';
import { askInPanel, openPanel } from '../../cli/browser/panel.ts';
import { startPlainConsole } from '../support/plain-console.ts';
import { serve } from '../support/serve.ts';

test("a server that refuses extension origins answers the copilot, and still sees a page's own origin", async () => {
  const site = await startPlainConsole();
  onTestFinished(site.close);
  const ollama = await serve(({ headers }, _, response) => {
    if (headers.origin && headers.origin !== `http://${headers.host}`) return response.writeHead(403).end();
    const chunk = { choices: [{ delta: { content: 'Hello.' }, finish_reason: 'stop' }] };
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${JSON.stringify(chunk)}\n\n`);
  });
  onTestFinished(ollama.close);
  const browser = await launchBrowser({ loopbackOnly: true });
  onTestFinished(() => browser.context.close());
  await connectModel(browser, { baseUrl: `${ollama.url}/v1`, model: 'qwen3' });
  await browser.context.addCookies([{ name: 'private', value: '1', url: ollama.url }]);
  const page = await browser.context.newPage();
  await page.goto(`${site.url}/jobs`);
  await enableConsole(browser, page);
  await openPanel(page);

  expect(await askInPanel(page, 'Hi')).toMatchObject({ status: 'finished', reply: 'Hello.' });
  const { headers } = ollama.received.at(-1);
  expect(headers.origin).toBe(ollama.url);
  expect(Object.keys(headers).filter((name) => /cookie|stainless|authorization/.test(name))).toEqual([]);

  await page.evaluate((url) => fetch(url, { method: 'POST', mode: 'no-cors' }).catch(() => {}), ollama.url);
  expect(ollama.received.at(-1).headers.origin).toBe(site.url);
});
