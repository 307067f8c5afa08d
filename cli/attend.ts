import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import type { Page } from 'playwright-core';
import { type Studio, startStudio } from '../demo/server.ts';
import { decodeFile } from '../lib/domain/files/decode.ts';
import { counted } from '../lib/domain/files/file.ts';
import {
  type InboxAnswers,
  MAX_SCHEDULES_BYTES,
  parseSchedules,
  SCHEDULES_TOO_LARGE,
  type ShiftReport,
} from '../lib/domain/inbox.ts';
import { webhookUrlSchema } from '../lib/domain/work/notification.ts';
import { askWorker, connectWebhook } from './browser/extension.ts';
import { type HomeBrowser, homeFolder, openHome, profileIn, releaseClock, STUDIO_PORT, setUpModel } from './home.ts';
import { stopping } from './signals.ts';

const POLL_MS = 2000;
const MINUTE_MS = 60_000;
/** A load renews a console's sign-in where its page can, and frees what the page has gathered. */
const RELOAD_MS = 30 * MINUTE_MS;
/** A worker that is being restarted misses a poll or two. */
const MISSES = 5;
const SAMPLE_STUDIO = `http://127.0.0.1:${STUDIO_PORT}`;

/** Names come from consoles and files, and must not forge a line or steer the terminal. */
const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ');
const say = (text: string): void => console.error(oneLine(text));

async function readExport(path: string): Promise<string> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) throw new Error(`--import needs an exported file, and "${path}" is not a file.`);
  if (found.size > MAX_SCHEDULES_BYTES) throw new Error(SCHEDULES_TOO_LARGE);
  const { text } = await decodeFile(new Blob([await readFile(path)]));
  parseSchedules(text);
  return text;
}

function webhookFromEnvironment(): string | undefined {
  const address = process.env.STUDIO_COPILOT_WEBHOOK || undefined;
  const refusal = address && webhookUrlSchema.safeParse(address).error?.issues[0]?.message;
  if (refusal) throw new Error(`STUDIO_COPILOT_WEBHOOK: ${refusal}`);
  return address;
}

/** Keeps a tab on each console, since a sign-in may live in its page. */
class ConsoleTabs {
  readonly #browser: HomeBrowser;
  readonly #loadedAt = new Map<string, number>();
  readonly #down = new Set<string>();

  constructor(browser: HomeBrowser) {
    this.#browser = browser;
  }

  async keepOpen(ids: Iterable<string>): Promise<void> {
    const isDue = (id: string): boolean =>
      Math.abs(Date.now() - (this.#loadedAt.get(id) ?? 0)) > (this.#down.has(id) ? MINUTE_MS : RELOAD_MS);
    await Promise.all([...new Set(ids)].filter(isDue).map((id) => this.#load(id)));
  }

  async #load(id: string): Promise<void> {
    const { context, tabs } = this.#browser;
    this.#loadedAt.set(id, Date.now());
    const known = tabs.get(id);
    const page = known && !known.isClosed() ? known : await context.newPage();
    tabs.set(id, page);
    page.removeAllListeners('crash').once('crash', () => {
      this.#down.add(id);
      void page.close();
    });
    const address = (id === SAMPLE_STUDIO && (await sampleStudio())?.signInUrl()) || `${id}/`;
    const isUp = await page.goto(address).then(Boolean, () => false);
    if (!isUp && !this.#down.has(id) && !stopping.aborted) say(`${id} cannot be opened. It is tried each minute.`);
    this.#down[isUp ? 'delete' : 'add'](id);
  }
}

let studio: Promise<Studio | undefined> | undefined;

/** It ended with the `npm start` that served it. If its port is taken, whatever has it answers. */
function sampleStudio(): Promise<Studio | undefined> {
  studio ??= startStudio({ port: STUDIO_PORT }).catch(() => undefined);
  return studio;
}

async function openControlPage({ context, extensionId }: HomeBrowser): Promise<Page> {
  const page = await context.newPage();
  await page.goto(`chrome-extension://${extensionId}/options.html#/notifications`);
  return page;
}

const readReport = (control: Page): Promise<ShiftReport> => askWorker(control, { type: 'report_shift' });
const consolesIn = ({ duties }: ShiftReport): string[] => duties.map(({ installationId }) => installationId);

async function importInto(control: Page, tabs: ConsoleTabs, text: string): Promise<void> {
  const { installations } = (await askWorker(control, {
    type: 'inbox',
    action: { kind: 'read' },
  })) as InboxAnswers['read'];
  const named = parseSchedules(text).map(({ installation }) => installation);
  // Only a console that the person has enabled is opened, whatever the file names.
  await tabs.keepOpen(installations.filter(({ id, enabled }) => enabled && named.includes(id)).map(({ id }) => id));
  await askWorker(control, { type: 'check_people' });
  const action = { kind: 'import', text, accepted: true } as const;
  const entries = (await askWorker(control, { type: 'inbox', action })) as InboxAnswers['import'];
  const verbs = { added: 'Imported', updated: 'Updated', present: 'Already here', skipped: 'Left out' };
  for (const { outcome, duty, installation, paused, cause } of entries) {
    say(
      `${verbs[outcome]}: "${duty.name}" on ${installation}${paused ? ', paused as in the file' : ''}. ${cause ?? ''}`.trim(),
    );
  }
}

function describe({ duties, webhook }: ShiftReport, home: string): void {
  const nouns = { question: 'schedule', watcher: 'watcher', investigation: 'investigation' };
  const counts = [...Map.groupBy(duties, ({ kind }) => kind)].map(([kind, { length }]) => counted(length, nouns[kind]));
  say(`Attending ${new Intl.ListFormat('en-GB').format(counts)} of ${home}. Ctrl+C stops.`);
  say(
    webhook.origin
      ? `Findings go to the webhook at ${webhook.origin}.`
      : 'No webhook is in use, so findings only reach this log and the inbox. Set STUDIO_COPILOT_WEBHOOK.',
  );
}

/** Every run ends in a finding, so a line for each new finding is a line for each run. */
function logNews(before: ShiftReport, { findings, webhook }: ShiftReport): void {
  const known = new Map(before.findings.map((finding) => [finding.id, finding]));
  for (const { id, at, count, text } of findings) {
    if (known.get(id)?.at === at && known.get(id)?.count === count) continue;
    console.log(`${new Date().toISOString()} ${oneLine(text)}`);
  }
  if (webhook.problem && webhook.problem !== before.webhook.problem) say(`The webhook failed: ${webhook.problem}`);
}

/** Until the browser stops answering. Gives the last report that was logged. */
async function follow(control: Page, tabs: ConsoleTabs, first: ShiftReport): Promise<ShiftReport> {
  let last = first;
  for (let misses = 0; misses < MISSES && !control.isClosed(); await sleep(POLL_MS)) {
    const patience = new AbortController();
    const late = sleep(MINUTE_MS, undefined, patience);
    const report = await Promise.race([readReport(control), late]).catch(() => undefined);
    patience.abort();
    misses = report ? 0 : misses + 1;
    if (!report) continue;
    logNews(last, report);
    last = report;
    tabs.keepOpen(consolesIn(report)).catch(() => undefined);
  }
  return last;
}

export async function runAttend(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: { home: { type: 'string' }, import: { type: 'string' }, loopback: { type: 'boolean' } },
  });
  const home = homeFolder(values.home);
  const webhook = webhookFromEnvironment();
  const exported = values.import === undefined ? undefined : await readExport(values.import);
  if (!existsSync(profileIn(home))) {
    const start = `npm start -- URL${values.home ? ` --home ${values.home}` : ''}`;
    throw new Error(`There is nothing to run: ${home} holds no browser profile. Sign in first, with "${start}".`);
  }
  let last: ShiftReport | undefined;
  while (!stopping.aborted) {
    const browser = await openHome(home, { loopbackOnly: values.loopback });
    const startedAt = Date.now();
    try {
      const [control, tabs] = [await openControlPage(browser), new ConsoleTabs(browser)];
      if (!last) {
        if (webhook) await connectWebhook(browser, webhook);
        if (exported) await importInto(control, tabs, exported);
        last = await readReport(control);
        if (last.duties.length === 0) {
          throw new Error(
            `There is nothing to run: ${home} has no schedule or watcher that is on. Make one in the inbox, or use --import FILE.`,
          );
        }
        if (last.duties.some(({ needsModel }) => needsModel)) await setUpModel(browser, { keepsNamed: true });
        describe(last, home);
      }
      await tabs.keepOpen(consolesIn(last));
      await releaseClock(browser);
      last = await follow(control, tabs, last);
    } finally {
      await browser.context.close();
    }
    if (stopping.aborted) return;
    if (Date.now() - startedAt < MINUTE_MS) throw new Error('The browser ended within a minute of starting.');
    say('The browser has ended. Starting it again.');
  }
}
