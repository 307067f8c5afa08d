import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { followRun, waitForPanel } from '../../cli/browser/panel.ts';
import { startCopilot } from '../support/copilot.ts';
import { startFleet } from '../support/fleet-console.ts';
import { read, write } from '../support/scripted-model.ts';

let fleet;
let copilot;
beforeAll(async () => {
  fleet = await startFleet();
  copilot = await startCopilot(`${fleet.url}/`);
});
beforeEach(() => fleet.reset());
afterAll(async () => {
  await copilot?.close();
  await fleet?.close();
});

test('a reply cannot hide a change that only partly took, and Undo brings its card into view', async () => {
  fleet.ignores = ({ id }) => id === 'j3';
  const reply = `All three are paused.${'\n\nMore words.'.repeat(30)}`;
  copilot.model.play(write('PATCH /jobs?team=data', { body: { paused: true } }), reply);
  expect(await copilot.ask('Pause the data jobs', 'approve')).toMatchObject({
    cards: [expect.stringMatching(/Affects 3 jobs\s+Job 1\s+paused false/)],
    receipts: [{ outcome: 'partly', text: expect.stringMatching(/^Partly done: .*\n2 of 3 changed\.\n.*Job 3/) }],
    notice: expect.stringContaining('The change did not take in full'),
  });

  const panel = await waitForPanel(copilot.page);
  await panel.getByRole('button', { name: 'Undo', exact: true }).click();
  const card = panel.locator('[data-card]');
  await expect.poll(() => card.evaluate((one) => one.getBoundingClientRect().bottom <= innerHeight)).toBe(true);
  expect((await followRun(copilot.page, null, 'approve')).receipts).toMatchObject([
    { outcome: 'done' },
    { outcome: 'done' },
  ]);
  expect([...fleet.jobs.values()].filter(({ paused }) => paused)).toEqual([]);
});

test('a console that goes down during a read is named, and Retry goes on once it is back', async () => {
  const goDown = () => {
    fleet.intercept = (_, response) => response.writeHead(502).end();
    return read('GET /jobs/j1');
  };
  copilot.model.play(goDown, read('GET /jobs/j1'), 'It is running.');
  expect(await copilot.ask('How is job 1?')).toMatchObject({
    status: 'failed',
    reply: expect.stringContaining('Fleet'),
  });
  fleet.intercept = undefined;
  const panel = await waitForPanel(copilot.page);
  await panel.getByRole('button', { name: 'Retry' }).click();
  await panel.getByText('It is running.').waitFor();
});
