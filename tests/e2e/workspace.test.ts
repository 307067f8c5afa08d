import { readFile } from 'node:fs/promises';
import { readSheet } from 'read-excel-file/universal';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findPanel, followRun, typeMessage, waitForPanel } from '../../cli/browser/panel.ts';
import { startCopilot } from '../support/copilot.ts';
import { pageThatCallsOut, RUNAWAY_SCRIPTS } from '../support/hostile/workspace-cases.ts';
import { chinesePdf, docxOf, pdfOf, workbookOf } from '../support/office-files.ts';
import { call, together } from '../support/scripted-model.ts';
import { sendJson, serve } from '../support/serve.ts';
import { FAILED_RUN, startTestStudio } from '../support/studio.ts';

// With a long note in each, so large that the spreadsheet libraries would hand the work to a Worker of their own.
const SHEET_ROWS = 600;

let studio;
let elsewhere;
let copilot;
let page;
let panel;
beforeAll(async () => {
  [studio, elsewhere] = await Promise.all([startTestStudio(), serve((_, __, response) => sendJson(response, {}))]);
  copilot = await startCopilot(studio.url + FAILED_RUN, { signIn: studio.signIn });
  page = copilot.page;
  panel = findPanel(page);
});
afterAll(async () => {
  await copilot?.close();
  await Promise.all([studio?.close(), elsewhere?.close()]);
});

const script = (code) => call('run_script', { code });
const lastResults = () =>
  copilot.model.requests
    .at(-1)
    .messages.filter(({ role }) => role === 'tool')
    .map(({ content }) => content);
const loaded = (name) =>
  panel.evaluate(
    (part) => [...document.querySelectorAll('link, script')].some((one) => (one.href ?? one.src).includes(part)),
    name,
  );
const hasSandbox = () => copilot.browser.context.serviceWorkers()[0].evaluate(() => chrome.offscreen.hasDocument());

async function downloadOf(name) {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    panel.getByRole('button', { name: `Download ${name}` }).click(),
  ]);
  return readFile(await download.path());
}

test('nothing of the workspace is loaded before it is used', async () => {
  expect([await hasSandbox(), await loaded('chart'), await loaded('published')]).toEqual([false, false, false]);
});

test('picked, dropped and pasted files reach the model, and a citation opens its page', async () => {
  const file = (name, buffer) => ({ name, buffer, mimeType: 'application/octet-stream' });
  await panel.locator('[data-add-files]').setInputFiles([
    file('runbook.pdf', await pdfOf(['Contents', 'Restart the scheduler first.'])),
    file('notes.docx', await docxOf(['The scheduler is slow.'])),
    file(
      'book.xlsx',
      await workbookOf({
        Costs: [['cost', 'note'], ...Array.from({ length: SHEET_ROWS }, (_, n) => [n, String(n).padEnd(1000, '.')])],
      }),
    ),
  ]);
  await panel.locator('[data-file="book.json"]').waitFor();
  await panel.evaluate(() => {
    const holding = (...files) => {
      const transfer = new DataTransfer();
      for (const [name, content] of files) transfer.items.add(new File([content], name));
      return transfer;
    };
    dispatchEvent(
      new ClipboardEvent('paste', { clipboardData: holding(['costs.csv', 'Costs\n\nflow;cost\na;1,5\nb;2']) }),
    );
    dispatchEvent(
      new DragEvent('drop', { dataTransfer: holding(['spare.log', 'x'], ['huge.log', new Uint8Array(26 * 2 ** 20)]) }),
    );
  });
  expect(await panel.getByRole('alert').innerText()).toContain('huge.log is larger than 25 MB');
  await panel.getByRole('button', { name: 'Remove spare.log' }).click();

  copilot.model.play(
    together(
      call('search_files', { text: 'scheduler' }),
      script(
        '["costs", "book"].flatMap((name) => JSON.parse(readFile(name + ".json"))).map((row) => row.cost).slice(0, 4)',
      ),
    ),
    ({ results }) => `Restart it ${/\[runbook.*?\)/.exec(results[0])[0]}.`,
  );
  await copilot.ask('What do I do?');
  expect(copilot.model.requests[0].messages.at(-1).content).toMatch(/"runbook.pdf","summary":"document of 2 pages"/);
  expect(lastResults()).toEqual([expect.stringContaining('Matches: 2'), '[1.5,2,0,1]']);
  expect(await panel.locator('.message-files button').allInnerTexts()).toEqual([
    'book.json',
    'costs.json',
    'notes.docx',
    'runbook.pdf',
  ]);
  await panel.getByRole('button', { name: 'runbook.pdf, p. 2' }).click();
  await expect.poll(() => panel.locator('dialog').innerText()).toMatch(/Page 2 of 2\s+Restart the scheduler first/);
  await page.keyboard.press('Escape');
  await panel.locator('dialog').waitFor({ state: 'detached' });
});

test('in the preview the person picks the header and puts a row back, which lasts and reaches the model', async () => {
  const rota = 'Rota,Draft\nearly,late\nAnn,Bob\nCy,Di';
  const oil = 'Fuel report\nfirm,cost\nShell,$10\nBP,$20\nTotal Energies,$30';
  await panel
    .locator('[data-add-files]')
    .setInputFiles(
      Object.entries({ 'rota.csv': rota, 'oil.csv': oil, 'steps.pdf': await chinesePdf('重启调度器') }).map(
        ([name, content]) => ({ name, buffer: Buffer.from(content), mimeType: 'application/octet-stream' }),
      ),
    );
  await panel.locator('[data-file="steps.pdf"]').waitFor();
  const dialog = () => panel.locator('dialog');
  await panel.getByRole('button', { name: /^rota.json.*may be a title/ }).click();
  await dialog().getByLabel('Header').selectOption('2');
  await dialog().getByRole('columnheader', { name: 'early' }).waitFor();
  await dialog().getByRole('button', { name: 'Close' }).click();
  await panel.getByRole('button', { name: /^oil.json.*Left out as totals: row 5/ }).click();
  await dialog().getByLabel('Row 5 is data').click();
  await dialog().getByText('Kept as data by choice: row 5').waitFor();
  expect(await dialog().getByLabel('Row 5 is data').isChecked()).toBe(true);

  await page.reload();
  panel = await waitForPanel(page);
  await panel.getByRole('button', { name: /^oil.json 3 rows/ }).waitFor();
  const code = '[JSON.parse(readFile("rota.json"))[0], JSON.parse(readFile("oil.json")).at(-1), readFile("steps.pdf")]';
  copilot.model.play(script(code), 'Read.');
  await copilot.ask('Read these');
  expect(JSON.parse(lastResults().at(-1))).toEqual([
    { early: 'Ann', late: 'Bob' },
    { firm: 'Total Energies', cost: 30 },
    '重启调度器',
  ]);
  const told = copilot.model.requests.at(-1).messages.findLast(({ role }) => role === 'user').content;
  expect(told).toMatch(/Kept as data by choice: row 5.*The header is row 2/);
  await panel.locator('.message-files').getByRole('button', { name: 'oil.json' }).click();
  expect(await dialog().getByLabel('Row 5 is data').isDisabled()).toBe(true);
  await dialog().getByRole('button', { name: 'Close' }).click();
});

test('a table sorts and downloads as text, and a chart is drawn', async () => {
  copilot.model.play(
    script(
      'writeFile("rates.json", [{ flow: "=1+1", rate: 10 }, { flow: "<b>b</b>", rate: 9 }]); readFile("rates.json").length',
    ),
    together(call('publish', { file: 'rates.json', as: 'table' }), call('publish', { file: 'rates.json', as: 'bar' })),
    call('publish', { file: 'book.json', as: 'table' }),
    script('writeFile("rates.json", "changed since")'),
    'Done.',
  );
  await copilot.ask('Show the rates');
  const table = panel.locator('[data-published=table]').first();
  await table.getByRole('button', { name: 'rate', exact: true }).click();
  expect(await table.locator('td').allInnerTexts()).toEqual(['<b>b</b>', '9', '=1+1', '10']);
  expect(String(await downloadOf('rates.csv'))).toBe('\ufeffflow,rate\r\n<b>b</b>,9\r\n"\'=1+1",10');
  expect(await readSheet(await downloadOf('book.xlsx'))).toHaveLength(SHEET_ROWS + 1);
  const paintedShare = (canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((alpha, at) => at % 4 === 3 && alpha === 255).length / (data.length / 4);
  };
  await expect.poll(() => panel.locator('canvas').evaluate(paintedShare)).toBeGreaterThan(0.05);
  expect([await hasSandbox(), await loaded('chart')]).toEqual([true, true]);
});

test('a published page keeps its look and reaches nothing, in the panel or as a download', async () => {
  copilot.model.play(
    call('write_file', { name: 'report.html', text: pageThatCallsOut(elsewhere.url) }),
    call('publish', { file: 'report.html', as: 'page' }),
    'Done.',
  );
  await copilot.ask('Make a report');
  const shown = panel.frameLocator('[data-published=page] iframe');
  await shown.getByText('Report').waitFor();
  const opened = await copilot.browser.context.newPage();
  await opened.setContent(String(await downloadOf('report.html')));
  expect(await opened.locator('h1').evaluate((heading) => getComputedStyle(heading).color)).toBe('rgb(1, 2, 3)');
  for (const text of ['Link', 'Top', 'Send', 'Drawn']) await opened.getByText(text).click();
  await opened.close();
  for (const text of ['Link', 'Top', 'Send', 'Drawn']) await shown.getByText(text).click();
  expect([elsewhere.received, page.url(), await shown.getByText('Report').count()]).toEqual([
    [],
    studio.url + FAILED_RUN,
    1,
  ]);
});

test('scripts that run away end alone, and Stop ends one that loops', async () => {
  const runaways = Object.values(RUNAWAY_SCRIPTS);
  copilot.model.play(together(...runaways.map(([code]) => script(code))), 'Done.');
  expect((await copilot.ask('Go')).status).toBe('finished');
  expect(lastResults().slice(-runaways.length)).toEqual(runaways.map(([, told]) => expect.stringMatching(told)));

  copilot.model.play(script('for (;;) {}'));
  const before = await typeMessage(page, 'Loop');
  await panel.getByText('Running a script').waitFor();
  await panel.getByRole('button', { name: 'Stop' }).click();
  expect((await followRun(page, before)).status).toBe('cancelled');
});
