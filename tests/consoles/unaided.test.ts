import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startCopilot } from '../support/copilot.ts';
import { hiddenControls } from '../support/layout.ts';
import { call, read } from '../support/scripted-model.ts';
import { seededConsole } from './servers/start.ts';

/** Calls the read that the pointer offers, with the arguments that it gives. */
function offered({ screen }, pattern) {
  const line = screen.split('\n').find((one) => one.startsWith('read ') && pattern.test(one));
  const [, route, given] = /^read (.*?): (.*)$/.exec(line);
  const parts = [...given.matchAll(/(parameters|body) (\{.*?\})(?=,? body|$)/g)];
  return read(route, Object.fromEntries(parts.map(([, name, json]) => [name, JSON.parse(json)])));
}

const TASK_LOG = 'GET /dags/{dag_id}/dagRuns/{dag_run_id}/taskInstances/{task_id}/logs/{task_try_number}';

/** The steps by which a model gets to the cause, and how many cards they raise. */
const WAYS = {
  dagster: { steps: [(turn) => offered(turn, /logsForRun/)], cards: 0 },
  temporal: { steps: [(turn) => offered(turn, /history/)], cards: 0 },
  open_airflow_2: {
    steps: [
      call('list_operations', { query: 'task log' }),
      ({ pointer: { open }, result }) =>
        result.includes(TASK_LOG) && read(TASK_LOG, { parameters: { path: { ...open, task_try_number: 1 } } }),
    ],
    cards: 0,
  },
  mlflow: {
    steps: [
      call('read_screen', { tab: 'Artifacts' }),
      ({ result }) => call('read_screen', { file: /\S+\.log/.exec(result)[0] }),
    ],
    cards: 2,
  },
};

describe.each(Object.entries(WAYS))('on %s with no profile', (name, { steps, cards }) => {
  let server;
  let copilot;
  beforeAll(async () => {
    server = await seededConsole(name);
    copilot = await startCopilot(server.failedRunPage, { shippedProfiles: false });
    await copilot.page.setViewportSize({ width: 1440, height: 900 });
  });
  afterAll(async () => {
    await copilot?.close();
    await server?.stop();
  });

  test('the pointer names the failed run, its cause can be reached, and the panel hides no control', async () => {
    const { model, page } = copilot;
    await page
      .getByText(/Fail(ed|ure)/i)
      .filter({ visible: true })
      .first()
      .waitFor();
    let seen;
    const withScreen = (step) => (turn) =>
      typeof step === 'function' ? step({ ...turn, screen: model.requests[0].messages.at(-1).content }) : step;
    model.play(...steps.map(withScreen), (turn) => {
      seen = turn;
      return 'Read.';
    });
    const turn = await copilot.ask('Why did this fail?', 'approve');
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
    expect(model.requests[0].messages.at(-1).content).toContain(server.failedRunId);
    expect([turn.status, turn.cards.length]).toEqual(['finished', cards]);
    expect(Object.values(seen.pointer.open)).toContain(server.failedRunId);
    expect(seen.result).toContain('discount_code');
    await expect.poll(() => hiddenControls(page)).toEqual([]);
  });
});
