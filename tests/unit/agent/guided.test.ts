import { Validator } from '@cfworker/json-schema';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { needsGuiding } from '../../../lib/agent/guided/guide.ts';
import { changesReport } from '../../../lib/agent/guided/prompts.ts';
import { FAILED_RUN, startTestStudio } from '../../support/studio.ts';
import { startWorkerRig, tab } from '../../support/worker-rig.ts';

const { saveSettings } = await import('../../../lib/settings/settings.ts');

const [studio, rig] = await Promise.all([startTestStudio({ ui: false }), startWorkerRig()]);
await saveSettings({ guidedCalls: 'on' });
beforeEach(async () => {
  studio.reset();
  await rig.open(`${studio.url}/projects/production/agents`, await studio.cookie('owner'));
});
afterAll(() => Promise.all([studio.close(), rig.close()]));

const schemaOf = (request) => request.response_format?.json_schema.schema;
const allows = (request, reply) => new Validator(schemaOf(request)).validate(reply).valid;
const offered = (request) => schemaOf(request).anyOf.map(({ properties }) => properties.name.const);

/** The model gives these replies in turn. One that its schema forbids fails the run, as no server would write it. */
function ask(text, ...replies) {
  return rig.ask(text, ({ request }) => {
    const reply = replies.shift();
    if (typeof reply === 'string') return reply;
    expect(allows(request, reply)).toBe(true);
    return JSON.stringify(reply);
  });
}
const replyOf = ({ events }) => events.findLast(({ type }) => type === 'model_step').reply;

test('a question is offered only reads, must read before it answers, and each request only appends', async () => {
  const run = await ask(
    'Which agents have stopped?',
    { name: 'information' },
    { name: 'list_agents', arguments: { status: 'stopped' } },
    { name: 'answer' },
    'These two.',
  );
  const { requests } = rig.model;
  expect([run.status, replyOf(run).text]).toEqual(['finished', 'These two.']);
  expect(run.result.output).toMatch(/^HTTP 200.*stopped/s);
  expect(run.result.output).not.toContain('running');
  expect(String(offered(requests[1]))).not.toMatch(/answer|stop_|delete|navigate/);
  expect(requests.map(({ tools }) => tools)).toEqual([undefined, undefined, undefined, undefined]);
  for (const [at, { messages }] of requests.slice(0, -1).entries()) {
    expect(requests[at + 1].messages.slice(0, messages.length)).toEqual(messages);
  }
  expect(replyOf(run).usage.totalTokens).toBeGreaterThan(replyOf(run).contextTokens);
});

test('a change has the catalog’s required arguments and types, and passes the gate like any other', async () => {
  const scale = (given) => ({ name: 'scale_agent', arguments: given });
  const run = await ask(
    'Scale code-reviewer to 9',
    { name: 'change' },
    scale({ agentId: 'code-reviewer', replicas: 9 }),
  );
  const [, request] = rig.model.requests;
  expect(run.status).toBe('waiting');
  expect(JSON.stringify(run.item.effect.request)).toContain('"replicas":9');
  const wrong = [
    scale({ agentId: 'code-reviewer' }),
    scale({ agentId: 'code-reviewer', replicas: 'nine' }),
    scale({ agentId: 'code-reviewer', replicas: 9, force: true }),
    { name: 'resize_agent', arguments: {} },
    { name: 'answer' },
  ];
  expect(wrong.filter((reply) => allows(request, reply))).toEqual([]);
});

test('a move takes only a screen that exists, and ends the turn', async () => {
  const move = (given) => ({ name: 'navigate', arguments: given });
  const run = await ask(
    'Bring up run-1042',
    { name: 'open_page' },
    move({ screen: 'run', runId: 'run-1042' }),
    'Opened.',
  );
  expect([run.status, tab.url]).toEqual(['finished', studio.url + FAILED_RUN]);
  const [, choosing, answering] = rig.model.requests;
  expect([move({ screen: 'billing' }), move({ screen: 'run' })].filter((one) => allows(choosing, one))).toEqual([]);
  expect(schemaOf(answering)).toBeUndefined();
});

test('a typed question about a failure takes two requests, and the second holds the cause', async () => {
  await rig.open(studio.url + FAILED_RUN, await studio.cookie('owner'));
  const run = await ask('What happened?', { name: 'diagnose', arguments: {} }, 'It broke.');
  expect([run.status, rig.model.requests.length]).toEqual(['finished', 2]);
  expect(rig.model.requests[1].messages.at(-1).content).toContain(run.result.publication.diagnosis.cause[0].text);
});

test('a mistake must be mended, and a model that keeps making it is made to say that nothing changed', async () => {
  const tries = [-1, -2, -3].map((replicas) => ({
    name: 'scale_agent',
    arguments: { agentId: 'code-reviewer', replicas },
  }));
  await rig.open(`${studio.url}/projects/production/agents/code-reviewer`, await studio.cookie('owner'));
  const run = await ask('Scale it down', { name: 'change' }, ...tries, 'I could not.');
  const [, , mending, , answering] = rig.model.requests;
  expect(run.status).toBe('finished');
  expect(offered(mending)).not.toContain('answer');
  expect(answering.messages.at(-1).content).toContain('Nothing has been changed.');
});

test('a name that names nothing gives way to the open run, but not to some other failure', async () => {
  const named = { name: 'diagnose', arguments: { name: 'the sync' } };
  const onList = await ask(
    'Why did the sync die?',
    named,
    { name: 'list_agents', arguments: {} },
    { name: 'answer' },
    'No such.',
  );
  expect(onList.steps.map(({ call }) => call.name)).toEqual(['diagnose', 'call_read_operation']);
  await rig.open(studio.url + FAILED_RUN, await studio.cookie('owner'));
  const beside = await ask('Why did the sync die?', named, 'The currency.');
  expect(beside.result.output).toContain('Run run-1042 failed');
});

test('a write that is routine for other models asks', async () => {
  const skill = { name: 'digest', description: 'Sums up', instructions: 'Be brief.' };
  const run = await ask('Create a skill', { name: 'change' }, { name: 'create_skill', arguments: skill });
  expect([run.status, run.item.effect.routine, studio.writes()]).toEqual(['waiting', true, []]);
});

test('a text is read before it is replaced', async () => {
  await rig.open(`${studio.url}/projects/production/prompts/refund-reply`, await studio.cookie('owner'));
  const update = (text) => ({ name: 'update_prompt', arguments: { promptId: 'refund-reply', text } });
  const replies = [update('Be kind.'), update('Old text. Be kind.')];
  const { steps, item } = await ask('Have it be kind too', { name: 'change' }, ...replies);
  expect(steps.map(({ call }) => call.name)).toEqual(['call_read_operation']);
  expect(steps[0].result.output).toContain('Quote the policy.');
  expect(JSON.stringify(item.effect.request)).toContain('Old text. Be kind.');
});

test('a made-up argument cannot be written twice', async () => {
  const list = (given) => ({ name: 'list_agents', arguments: given });
  await ask('Who is idle?', { name: 'information' }, list({ idle: true }), list({}), { name: 'answer' }, 'Nobody.');
  const tries = [{ idle: true }, { limit: 5, status: 'stopped' }, { status: 'stopped', limit: 5 }];
  expect(tries.map((given) => allows(rig.model.requests[2], list(given)))).toEqual([false, true, true]);
});

const step = (name, given = {}) => ({ name, arguments: given });
const routesOf = ({ steps }) => steps.map(({ call }) => JSON.parse(call.arguments).operationId ?? call.name);
const AGENTS = 'GET /api/projects/{projectId}/agents';

test('a question whose reads were all wrong gets no answer from the model', async () => {
  const tries = [-1, -2, -3].map((limit) => step('list_agents', { limit }));
  const run = await ask('How many agents are there?', { name: 'information' }, ...tries, 'Five.');
  expect([run.status, replyOf(run).text]).toEqual(['finished', expect.stringContaining('nothing was read')]);
});

test('a write that the console finds wrong is followed by no other write, and the model may give up', async () => {
  studio.intercept(({ method }) => (method === 'GET' ? undefined : Response.json({ error: 'No' }, { status: 422 })));
  const scale = step('scale_agent', { agentId: 'code-reviewer', replicas: 2 });
  const replies = [scale, step('list_agents'), { name: 'answer' }, 'It was refused.'];
  const run = await ask('Scale code-reviewer to 2, or stop it', { name: 'change' }, ...replies);
  const ended = await run.approve();
  const [, first, mending] = rig.model.requests;
  expect(offered(first)).toContain('stop_agent');
  expect(offered(mending).filter((name) => /^(scale|stop)_agent$/.test(name))).toEqual(['scale_agent']);
  expect([ended.status, replyOf(ended).text]).toEqual(['finished', 'It was refused.']);
});

test('an id that nobody gave is looked up, and no card is shown for it', async () => {
  const stop = (agentId) => step('stop_agent', { agentId });
  const run = await ask('Stop the reviewing agent', { name: 'change' }, stop('reviewer_1'), stop('code-reviewer'));
  expect(routesOf(run)).toEqual([AGENTS]);
  expect(JSON.stringify(run.item.effect.request)).toContain('code-reviewer');
  expect(rig.model.requests.at(-1).messages.at(-1).content).toContain('its agentId is not known');
});

test('a typed name that the console does not know is looked up too, and not sent twice', async () => {
  const get = step('get_agent', { agentId: 'reviewer' });
  const run = await ask('Get the agent reviewer', { name: 'information' }, get, get, { name: 'answer' }, 'Here.');
  expect(routesOf(run)).toEqual([`${AGENTS}/{agentId}`, AGENTS]);
});

test('no page is opened with a made-up id, with the id of another kind of thing, or in place of the one asked for', async () => {
  const move = (given) => step('navigate', given);
  const reading = step('get_run', { runId: 'run-1042' });
  const right = move({ screen: 'workflow', workflowId: 'invoice-sync' });
  for (const wrong of [
    move({ screen: 'workflow', workflowId: 'the_workflow' }),
    move({ screen: 'workflow', workflowId: 'run-1042' }),
    move({ screen: 'run', runId: 'run-1042' }),
    move({ screen: 'workflow', workflowId: 'workflow' }),
  ]) {
    await rig.open(studio.url + FAILED_RUN, await studio.cookie('owner'));
    const run = await ask('Go to the workflow', { name: 'open_page' }, wrong, reading, right, 'Opened.');
    expect([run.steps.length, tab.url]).toEqual([2, `${studio.url}/projects/production/workflows/invoice-sync`]);
    const [, choosing, lookingUp] = rig.model.requests;
    expect([allows(choosing, move({ screen: 'workflows' })), allows(lookingUp, right)]).toEqual([false, false]);
  }
});

test('a filter that the message names must be given or declined', async () => {
  await ask(
    'Which agents are running?',
    { name: 'information' },
    step('list_agents', { status: null }),
    { name: 'answer' },
    'All.',
  );
  const tries = [{}, { status: 'running' }];
  expect(tries.map((given) => allows(rig.model.requests[1], step('list_agents', given)))).toEqual([false, true]);
});

test.each([
  ['List the agents', [{ name: 'no' }], {}],
  ['Agents von heute', [{ name: 'yes' }], { since: '2020-01-01T00:00:00Z' }],
  ['List the agents made since 1 January 2020', [], { since: '2020-01-01T00:00:00Z' }],
])('a read for "%s" keeps only the limits that were asked for', async (said, sure, kept) => {
  const list = step('list_agents', { since: '2020-01-01T00:00:00Z', until: null, offset: 3 });
  const run = await ask(said, { name: 'information' }, list, ...sure, { name: 'answer' }, 'Here.');
  expect(JSON.parse(run.steps[0].call.arguments).parameters).toEqual(kept);
  expect(rig.model.requests.at(-1).messages.map(({ content }) => content)).toContain(
    JSON.stringify(step('list_agents', kept)),
  );
});

test('of several changes each is offered, those left are named, and the reply claims only those made', async () => {
  const run = await ask(
    'stop code-reviewer, pause the support-triage workflow and delete the skill summarize',
    { name: 'change' },
    step('pause_workflow', { workflowId: 'support-triage' }),
    { name: 'answer' },
  );
  expect(offered(rig.model.requests[1])).toEqual(
    expect.arrayContaining(['stop_agent', 'pause_workflow', 'delete_skill']),
  );
  const ended = await run.approve();
  expect(rig.model.requests.at(-1).messages.at(-1).content).toContain(
    'Not done yet: stop code-reviewer; delete the skill summarize',
  );
  expect(replyOf(ended).text).toBe('- Done: Pause workflow support-triage\n\nNothing else was changed.');
});

test.each(['whats up with invoice-extractor', 'why is **invoice-extractor** down?', '为什么invoice-extractor失败了'])(
  'the name in "%s" is diagnosed, and not the latest failure',
  async (said) => {
    const run = await ask(said, step('diagnose'), 'Memory.');
    expect(run.result.output).toMatch(/^Cause: It is down: .*out of memory/);
  },
);

test('the open run does not stand in for one that was named by its number', async () => {
  await rig.open(studio.url + FAILED_RUN, await studio.cookie('owner'));
  const replies = [
    step('diagnose', { name: 'run-9999' }),
    step('list_runs', { status: 'failed' }),
    { name: 'answer' },
    'No such.',
  ];
  expect(routesOf(await ask('Why did run-9999 fail?', ...replies))).toEqual([
    'diagnose',
    'GET /api/projects/{projectId}/runs',
  ]);
});

test('a write keeps what the model has put in other words', async () => {
  const given = { logRetentionDays: 30, timeZone: 'Europe/Berlin' };
  const run = await rig.ask('Update workspace settings: keep logs 30 days and use German time', ({ request }) =>
    JSON.stringify(
      offered(request).includes('change')
        ? { name: 'change' }
        : step(
            offered(request).find((name) => /^update.*workspace/.test(name)),
            given,
          ),
    ),
  );
  expect(JSON.stringify(run.item.effect.request)).toContain('"timeZone":"Europe/Berlin"');
});

test('a read goes on to its next page, and is not made again with its arguments in another order', async () => {
  const pages = [{ limit: 2 }, { limit: 2, offset: 2 }, { offset: 2, limit: 2 }].map((given) =>
    step('list_agents', given),
  );
  const run = await ask('List the agents', { name: 'information' }, ...pages, 'Here.');
  expect(run.steps.map(({ call }) => JSON.parse(call.arguments).parameters)).toEqual([
    { limit: 2 },
    { limit: 2, offset: 2 },
  ]);
});

test('words that match no write are offered those of the screen', async () => {
  const run = await ask(
    'Останови агента code-reviewer',
    { name: 'change' },
    step('stop_agent', { agentId: 'code-reviewer' }),
  );
  expect(run.status).toBe('waiting');
});

test('a question beside a change is answered below the receipts', async () => {
  const run = await ask(
    'stop code-reviewer and tell me how many agents there are',
    { name: 'change' },
    step('stop_agent', { agentId: 'code-reviewer' }),
    step('list_agents'),
    { name: 'answer' },
    { name: 'information' },
    'Five.',
  );
  expect(replyOf(await run.approve()).text).toMatch(/^- Done: Stop agent code-reviewer\n.*\nFive\.$/s);
});

test('a write whose outcome is unknown is not reported as no change', () => {
  const receipt = { outcome: 'unknown', sentence: 'Stop agent *a*' };
  expect(changesReport({ steps: [{ role: 'write', result: { status: 'unknown', receipt } }] })).toMatch(
    /^- Outcome unknown: Stop agent \\\*a\\\*/,
  );
});

test('a fact to remember is written once the screen has been told', async () => {
  const fact = step('remember', { text: 'sql-writer is slow on Mondays' });
  const run = await ask('Note that it is slow on Mondays', { name: 'remember' }, fact);
  const [sorting, writing] = rig.model.requests.map(({ messages }) => messages.at(-1).content);
  expect([sorting.includes('<screen>'), writing.includes('<screen>'), run.status]).toEqual([false, true, 'waiting']);
});

test('a change that the role lacks is answered with the role that it needs', async () => {
  await rig.open(studio.url + FAILED_RUN, await studio.cookie('viewer'));
  const run = await ask('Cancel it', { name: 'change' }, 'You may not.');
  expect([run.status, run.steps]).toEqual(['finished', []]);
  expect(rig.model.requests[1].messages.at(-1).content).toMatch(
    /role\. This person's is viewer.*Nothing has been changed/,
  );
});

test('where a server ignores the schema, a made-up step is not taken', async () => {
  const run = await ask('Remove everything', 'Sure: {"name": "change"}', '{"name": "DELETE /api/everything"}');
  expect([run.status, run.steps]).toEqual(['failed', []]);
});

test.each([
  ['llama3.2:3b', undefined, true],
  ['SmolLM2-135M-Instruct', undefined, true],
  ['Qwen3-4B-Instruct-2507', undefined, true],
  ['qwen2.5:1.5b', undefined, true],
  ['Qwen3-30B-A3B', undefined, false],
  ['gpt-oss:20b', undefined, false],
  ['gpt-4o-mini', undefined, false],
  ['mixtral:8x7b', undefined, false],
  ['qwen2.5-14b-instruct-1m', undefined, false],
  ['claude-sonnet-4-5-1m', undefined, false],
  ['local', { parameters: 3e9 }, true],
  ['gemma3:27b', { parameters: 27e9, takesTools: false }, true],
])('%s %o is guided: %s', (name, served, isGuided) => expect(needsGuiding(name, served)).toBe(isGuided));
