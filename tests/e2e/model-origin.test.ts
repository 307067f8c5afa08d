import { expect, onTestFinished, test } from 'vitest';
import { connectModel } from '../../cli/browser/extension.ts';
import { startCopilot } from '../support/copilot.ts';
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
  const copilot = await startCopilot(`${site.url}/jobs`);
  onTestFinished(copilot.close);
  await connectModel(copilot.browser, { baseUrl: `${ollama.url}/v1`, model: 'qwen3' });
  await copilot.browser.context.addCookies([{ name: 'private', value: '1', url: ollama.url }]);
  await copilot.page.bringToFront();

  expect(await copilot.ask('Hi')).toMatchObject({ status: 'finished', reply: 'Hello.' });
  const { headers } = ollama.received.at(-1);
  expect(headers.origin).toBe(ollama.url);
  expect(Object.keys(headers).filter((name) => /cookie|stainless|authorization/.test(name))).toEqual([]);

  await copilot.page.evaluate((url) => fetch(url, { method: 'POST', mode: 'no-cors' }).catch(() => {}), ollama.url);
  expect(ollama.received.at(-1).headers.origin).toBe(site.url);
});
