import { afterAll, expect, test } from 'vitest';
import { connectModel } from '../../cli/browser/extension.ts';
import { startCopilot } from '../support/copilot.ts';
import { panelIn } from '../support/panel.ts';
import { call, read, toolNames } from '../support/scripted-model.ts';
import { FAILED_RUN, route, startTestStudio } from '../support/studio.ts';
import { startLlamaServer, startOllama } from './start.ts';

const llama = await startLlamaServer('stump');
const ollama = await startOllama();
const studio = await startTestStudio();
const copilot = await startCopilot(studio.url + FAILED_RUN, { signIn: studio.signIn });
const { page, model } = copilot;
afterAll(() => Promise.all([llama.stop(), ollama.stop(), copilot.close(), studio.close()]));

async function begin(endpoint) {
  await connectModel(copilot.browser, endpoint);
  await page.bringToFront();
  await panelIn(page).startNew();
}

const go = (path) =>
  page.evaluate((url) => {
    history.pushState(null, '', url);
    dispatchEvent(new PopStateEvent('popstate'));
  }, path);

async function openForm() {
  await go('/projects/production/skills/summarize');
  await page.getByRole('button', { name: 'Edit', exact: true }).click();
  await page.getByRole('dialog').waitFor();
}

/** Says `text`, has the scripted model give these replies, and adds the requests that it got to `requests`. */
async function turn(requests, text, ...replies) {
  model.play(...replies);
  const { status, reply } = await copilot.ask(text, 'approve');
  expect(status, reply).toBe('finished');
  requests.push(...model.requests);
}

/** Plays the requests to llama-server. Gives the least share of a prompt that it reused for the next. */
async function leastReuse(name, requests) {
  const shares = [];
  let before;
  for (const { response_format: _, stream_options: __, ...request } of requests) {
    const { timings } = await llama.api('POST', '/v1/chat/completions', { ...request, stream: false, max_tokens: 1 });
    if (before) shares.push(timings.cache_n / before);
    before = timings.cache_n + timings.prompt_n;
  }
  const least = Math.min(...shares);
  console.log(
    `${name}: ${requests.length} requests, the last of ${before} tokens, least reuse ${(least * 100).toFixed(1)}%`,
  );
  return least;
}

test('each request reuses the prompt before it, across moves to an editor and a form', async () => {
  const requests = [];
  const listed = (name, input) => call('use_tool', { name, arguments: input });
  const toEditor = call('navigate', {
    screen: 'agent-editor',
    open: { projectId: 'production', agentId: 'code-reviewer' },
  });
  await turn(requests, 'Why did this fail?', read(route('GET /runs/{runId}')), 'A step timed out.');
  const rename = listed('set_name', { name: 'reviewer' });
  await turn(requests, 'Rename the code reviewer.', toEditor, listed('read_draft', {}), rename, 'Renamed.');
  expect(toolNames(requests.at(-1))).toContain('read_draft');
  await openForm();
  await turn(requests, 'Make it five bullets.', listed('set_field', { field: 'instructions', value: 'Five.' }), 'Set.');
  expect(toolNames(requests.at(-1))).toContain('set_field');
  await page.getByRole('button', { name: 'Save' }).click();
  await go(FAILED_RUN);
  await turn(requests, 'Thanks.', 'You are welcome.');
  expect(await leastReuse('With tools', requests)).toBeGreaterThanOrEqual(0.95);
  // Ollama reads a tool's schema into types of its own, and refuses what does not fit them.
  const [{ tools, messages }] = requests;
  const given = { model: 'stump', tools, messages, stream: false, options: { num_predict: 1 } };
  expect((await ollama.api('POST', '/api/chat', given)).prompt_eval_count).toBeGreaterThan(1000);
  // The counter does notice a change at the start.
  const last = requests.at(-1);
  expect(await leastReuse('With a tool removed', [last, { ...last, tools: last.tools.slice(1) }])).toBeLessThan(0.1);
});

test('so does each request to a small model, whose calls are guided', async () => {
  await begin({ ...model.endpoint, model: 'scripted-3b' });
  const requests = [];
  function guided(text, kind, ...calls) {
    const choices = [{ name: kind }, ...calls];
    const reply = ({ request }) =>
      request.response_format ? JSON.stringify(choices.shift() ?? { name: 'answer' }) : 'Done.';
    return turn(requests, text, reply);
  }
  const step = (name, given) => ({ name, arguments: given });
  const editor = { screen: 'agent-editor', projectId: 'production', agentId: 'code-reviewer' };
  await guided(
    'Open the agent code-reviewer in its editor.',
    'open_page',
    step('get_agent', { agentId: 'code-reviewer' }),
    step('navigate', editor),
  );
  await guided('Rename it.', 'change', step('set_name', { name: 'careful-reviewer' }));
  await openForm();
  await guided('Make it six bullets.', 'change', step('set_field', { field: 'instructions', value: 'Six.' }));
  await page.getByRole('button', { name: 'Save' }).click();
  await go(FAILED_RUN);
  await guided('Thanks.', 'greeting');
  expect(await leastReuse('Guided', requests)).toBeGreaterThanOrEqual(0.95);

  // Each server refuses a schema of which it can make no grammar.
  for (const { response_format: format } of requests.filter((one) => one.response_format)) {
    const shared = { model: 'small', messages: [{ role: 'user', content: 'Hello' }], stream: false };
    const own = await ollama.api('POST', '/api/chat', {
      ...shared,
      format: format.json_schema.schema,
      options: { num_predict: 1 },
    });
    const { usage } = await llama.api('POST', '/v1/chat/completions', {
      ...shared,
      response_format: format,
      max_tokens: 1,
    });
    expect([own.message.content[0], usage.completion_tokens]).toEqual(['{', 1]);
  }
});

test('the extension gets 16k of context from an Ollama on its default settings, given its /v1 address', async () => {
  await begin({ baseUrl: `${ollama.url}/v1`, model: 'stump:latest' });
  await copilot.ask('Hello');
  const { models } = await ollama.api('GET', '/api/ps');
  expect(models.find(({ name }) => name === 'stump:latest').context_length).toBe(16_384);
});
