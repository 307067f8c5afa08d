import { parseArgs } from 'node:util';
import { enableConsole } from './browser/extension.ts';
import { launchBrowser } from './browser/launch.ts';
import { askInPanel, openPanel, type Turn } from './browser/panel.ts';
import { consoleAddress, isOnConsole, visit } from './browser/visit.ts';
import { chooseModel } from './model/choose.ts';

export async function runAsk(args: string[]): Promise<void> {
  const { values, positionals: messages } = parseArgs({
    args,
    allowPositionals: true,
    options: { url: { type: 'string' }, approve: { type: 'boolean' }, loopback: { type: 'boolean' } },
  });
  if (!values.url || messages.length === 0) throw new Error('Usage: ask --url PAGE [--approve] MESSAGE [MESSAGE...]');
  if (messages.some((message) => message.trim() === '')) throw new Error('A message is empty.');
  const url = consoleAddress(values.url);
  const browser = await launchBrowser({ loopbackOnly: values.loopback });
  try {
    const page = await visit(browser, url);
    if (!isOnConsole(new URL(page.url()), url)) {
      throw new Error(`${url.host} sent the browser to ${new URL(page.url()).host} to sign in, which ask cannot do.`);
    }
    await enableConsole(browser, page, await chooseModel());
    await openPanel(page);
    const turns: Turn[] = [];
    for (const message of messages) turns.push(await askInPanel(page, message, values.approve ? 'approve' : 'reject'));
    console.log(JSON.stringify({ url: page.url(), turns }));
  } finally {
    await browser.context.close();
  }
}
