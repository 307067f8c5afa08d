import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findPanel, followRun, typeMessage } from '../../cli/browser/panel.ts';
import { startCopilot } from '../support/copilot.ts';
import { call, read, together } from '../support/scripted-model.ts';
import { startPrefectWithHistory } from './servers/prefect-history.ts';
import { apiClient } from './servers/sandbox.ts';

let prefect;
let copilot;
let page;
beforeAll(async () => {
  prefect = await startPrefectWithHistory(170);
  copilot = await startCopilot(`${prefect.url}/v2/runs/flow-run/${prefect.changed.failedRunId}`);
  page = copilot.page;
});
afterAll(async () => {
  await copilot?.close();
  await prefect?.stop();
});

const panel = () => findPanel(page);
const echo = ({ result }) => `\`\`\`\n${result}\n\`\`\``;

test('the chip on a failed run names the one parameter that changed since the last good run', async () => {
  copilot.model.play(call('compare_runs', {}), echo);
  await panel().getByRole('button', { name: 'Compare with the last good run' }).click();
  const { reply } = await followRun(page, null);
  expect(reply).toContain(prefect.changed.goodRunId);
  expect(reply.match(/^parameters\..*/gm)).toEqual(['parameters.batch_size: 500 → 50000']);
});

test('the failure rate of each flow over 5,000 runs is exact and charted, with under 6,000 tokens in the last request', async () => {
  const code = `const runs = JSON.parse(readFile('runs.json'));
    const rates = JSON.parse(readFile('flows.json')).map(({ id, name }) => {
      const own = runs.filter((run) => run.flow_id === id);
      return { flow: name, rate: own.filter((run) => run.state_type === 'FAILED').length / own.length };
    });
    writeFile('rates.json', rates);
    ({ runs: runs.length, rates: Object.fromEntries(rates.map(Object.values)) })`;
  copilot.model.play(
    together(
      read('POST /flow_runs/filter', { select: '[].{flow_id: flow_id, state_type: state_type}', saveAs: 'runs.json' }),
      read('POST /flows/filter', { saveAs: 'flows.json' }),
    ),
    call('run_script', { code }),
    call('publish', { file: 'rates.json', as: 'bar', title: 'Failure rate by flow' }),
    'Here are the rates.',
  );
  const before = await typeMessage(page, 'What is the failure rate of each flow?');
  await panel()
    .locator('.step-progress', { hasText: /\d00 rows/ })
    .waitFor();
  await followRun(page, before);
  const last = copilot.model.requests.at(-1);
  expect(JSON.parse(last.messages.at(-3).content)).toEqual({ runs: prefect.runCount, rates: prefect.failureRates });
  await panel().getByRole('img', { name: 'Failure rate by flow' }).waitFor();
  expect(countTokens(JSON.stringify(last))).toBeLessThan(6000);
});

test('230 failures come back as their 3 causes in two model calls, and one card reruns a cause', async () => {
  copilot.model.play(call('triage_failures', {}), 'There are three causes.');
  await copilot.ask('What broke last night?');
  expect(copilot.model.requests.at(-1).messages.at(-1).content).toMatch(/\b230 /);
  const causes = panel().locator('[data-cause]');
  await expect.poll(() => causes.count()).toBe(3);
  for (const [index, { gist, runIds }] of prefect.causes.entries()) {
    const cause = causes.nth(index);
    await cause.getByRole('button', { name: /more$/ }).click();
    const linked = await cause
      .getByRole('link')
      .evaluateAll((links) => links.map(({ href }) => href.split('/').at(-1)));
    expect([await cause.locator('code').innerText(), linked.sort()]).toEqual([
      expect.stringContaining(gist),
      runIds.toSorted(),
    ]);
  }

  const before = await panel().locator('main').getAttribute('data-run-id');
  await panel().getByRole('button', { name: 'Rerun 20', exact: true }).click();
  const turn = await followRun(page, before, 'approve');
  expect(turn.cards).toEqual([expect.stringContaining('20 flow runs')]);
  const scheduled = await apiClient(`${prefect.url}/api`)('POST', '/flow_runs/filter', {
    flow_runs: { state: { type: { any_: ['SCHEDULED'] } } },
  });
  expect(scheduled.map(({ id }) => id).sort()).toEqual(prefect.causes[1].runIds.toSorted());
  expect(copilot.model.requests).toHaveLength(2);
});
