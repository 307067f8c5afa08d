import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import getPort from 'get-port';
import { chromium } from 'playwright-core';
import { expect, test, vi } from 'vitest';
import { findBrowser } from '../../cli/browser/find-browser.ts';
import { browserArguments } from '../../cli/browser/launch.ts';
import { openPanel, typeMessage } from '../../cli/browser/panel.ts';
import { readTable } from '../../cli/browser/stored.ts';
import { startCopilot } from '../support/copilot.ts';
import { startPlainConsole } from '../support/plain-console.ts';

const SECONDS = 90;

// An attached debugger keeps a worker alive, and so does a panel that listens. Neither is there while this streams.
test('with no debugger attached, a reply that streams for 90 s arrives whole', async ({ onTestFinished }) => {
  const profile = await mkdtempDisposable(join(tmpdir(), 'copilot-'));
  const site = await startPlainConsole();
  const { model, browser } = await startCopilot(site.url, { profilePath: profile.path });
  await browser.context.close();
  const text = Array.from({ length: SECONDS }, (_, second) => `word${second}`).join(' ');
  model.play({ text, tokenMs: 1000 });

  const port = await getPort({ host: '127.0.0.1' });
  const flags = [
    '--headless',
    '--no-sandbox',
    '--password-store=basic',
    `--user-data-dir=${profile.path}`,
    `--remote-debugging-port=${port}`,
  ];
  const process = spawn(await findBrowser(), [...flags, ...browserArguments(true), 'about:blank'], { stdio: 'ignore' });
  onTestFinished(async () => {
    process.kill();
    await Promise.all([once(process, 'exit'), site.close(), model.close()]);
    await vi.waitFor(() => profile.remove());
  });
  const attach = () => vi.waitFor(() => chromium.connectOverCDP(`http://127.0.0.1:${port}`), { timeout: 30_000 });

  const first = await attach();
  const [page] = first.contexts()[0].pages();
  await vi.waitFor(async () => {
    await page.goto(site.url);
    await page.locator('studio-copilot').waitFor({ state: 'attached', timeout: 3000 });
  }, 30_000);
  await openPanel(page);
  await typeMessage(page, 'Take your time');
  await expect.poll(() => model.requests.length).toBe(1);
  await page.goto('about:blank');
  await first.close();
  await sleep((SECONDS + 3) * 1000);

  const later = { context: (await attach()).contexts()[0], extensionId: browser.extensionId };
  const replies = async () => (await readTable(later, 'events')).flatMap(({ reply }) => reply?.text ?? []);
  await expect.poll(replies).toEqual([text]);
  expect(model.requests).toHaveLength(1);
}, 240_000);
