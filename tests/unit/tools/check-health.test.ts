import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { call } from '../../support/scripted-model.ts';
import { FAILED_RUN, startTestStudio } from '../../support/studio.ts';
import { startWorkerRig, tab } from '../../support/worker-rig.ts';

const { readSettings, saveSettings } = await import('../../../lib/settings/settings.ts');
const { readInstallation } = await import('../../../lib/settings/installations.ts');
const { panelStatus } = await import('../../../lib/worker/panel/status.ts');

let studio;
let rig;

beforeAll(async () => {
  [studio, rig] = await Promise.all([startTestStudio({ ui: false }), startWorkerRig()]);
});
beforeEach(async () => {
  studio.reset();
  await rig.open(studio.url + FAILED_RUN, await studio.cookie('owner'));
});
afterAll(() => Promise.all([studio.close(), rig.close()]));

const ago = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();
const check = async () => (await rig.play(call('check_health', {}))).result;
const answering = (part, response) => studio.intercept(({ url }) => (url.includes(part) ? response() : undefined));
const empty = (...kinds) => {
  for (const kind of kinds) studio.state.production[kind].length = 0;
};

describe('check_health', () => {
  test('it names what is down, stuck and failing, links each to its screen and its read, and only reads', async () => {
    studio.plant('agents', { id: 'pager', status: 'error', error: 'The model key has expired' });
    studio.plant('runs', { id: 'run-slow', status: 'running', createdAt: ago(5) });
    studio.plant('runs', { id: 'run-fresh', status: 'running', createdAt: ago(0.1) });
    const { output, publication } = await check();
    expect(output).toContain('Agent pager is down: The model key has expired');
    expect(output).toMatch(/run-slow of \S+ has been running for 5 h/);
    expect(output).not.toContain('run-fresh');
    expect(output).toMatch(/\d+ failed runs? in 24 h:\n- /);
    const { problems, reads } = publication.health;
    const facts = problems.flatMap((problem) => problem.facts);
    expect(facts.filter(({ url, read }) => !url || !reads[read])).toEqual([]);
    const down = facts.find(({ text }) => text.includes('pager'));
    expect(down.url).toBe(`${studio.url}/projects/production/agents/pager`);
    expect(reads[down.read].result).toContain('The model key has expired');
    expect(studio.writes()).toEqual([]);
  });

  test('with nothing wrong it says so, and what it looked at', async () => {
    empty('agents', 'runs', 'approvals');
    expect((await check()).output).toBe(
      'Nothing is wrong.\nChecked, with nothing found: agents, stuck runs, approvals, failures in the last 24 h.',
    );
  });

  test.each([
    ['a refusal', () => Response.json({ message: 'Not for you' }, { status: 403 }), /403/],
    ['a missing route', () => Response.json({}, { status: 404 }), /404/],
    ['an answer of another shape', () => Response.json({ id: 'a', note: 'moved' }), /not of the expected form/],
  ])('%s is not taken for health', async (_, response, reason) => {
    empty('agents', 'runs', 'approvals');
    answering('/agents', response);
    const { output, publication } = await check();
    expect(publication.title).toBe('No problem found, but not everything could be checked');
    expect(publication.health.unchecked.map(({ text }) => text)).toEqual([expect.stringMatching(reason)]);
    expect(output).toMatch(/Could not check:\n- Agents: /);
    expect(publication.health.fine.map(({ text }) => text)).not.toContain('Agents');
  });

  test('many problems are counted in full and told briefly, and a frequent failure hides no rare one', async () => {
    empty('approvals');
    for (let n = 0; n < 120; n++) studio.plant('agents', { id: `agent-${n}`, status: 'error', error: 'No replica' });
    const failing = (id, name, message, createdAt) =>
      studio.plant('runs', {
        id,
        name,
        status: 'failed',
        createdAt,
        logs: [{ time: createdAt, level: 'error', message }],
      });
    failing('run-rare', 'ledger', 'KeyError: currency', ago(3));
    for (let n = 0; n < 260; n++) failing(`run-often-${n}`, 'sync', 'TimeoutError: partner', ago(0.01));
    const { output, publication } = await check();
    const [{ facts, more }] = publication.health.problems;
    expect(facts.length + more).toBe(studio.state.production.agents.filter(({ status }) => status === 'error').length);
    expect(output.length).toBeLessThan(1700);
    expect(JSON.stringify(publication.health.problems)).toContain('run-rare: KeyError: currency');
    expect(output).toMatch(/The causes of \d+ more failed runs/);
  });
});

describe('a starter with a step', () => {
  async function withoutModel() {
    const { defaultModel } = await readSettings();
    await saveSettings({ defaultModel: undefined });
    const restore = () => saveSettings({ defaultModel });
    onTestFinished(restore);
    return restore;
  }

  test('it takes one model call, which sees the step as a call with its result', async () => {
    rig.model.play('It timed out.');
    const { status, result } = await rig.conversation().press('Warum?', 'diagnose');
    expect([status, rig.model.requests.length]).toEqual(['finished', 1]);
    const [question, { tool_calls }, answer] = rig.model.requests[0].messages.slice(-3);
    expect(question).toMatchObject({ role: 'user', content: expect.stringContaining('Warum?') });
    const id = expect.stringMatching(/^[a-z\d]{9}$/i);
    expect(tool_calls).toEqual([{ id, type: 'function', function: { name: 'diagnose', arguments: '{}' } }]);
    expect(answer).toMatchObject({ role: 'tool', tool_call_id: tool_calls[0].id, content: result.output });
  });

  test('the same words, typed, run nothing by themselves', async () => {
    expect((await rig.ask('Why did this fail?')).steps).toEqual([]);
  });

  test('with no model it is offered, ends with its card, and can be followed up once there is one', async () => {
    const restore = await withoutModel();
    rig.model.play('Yes.');
    const { problem, starters } = await panelStatus(
      { tabId: tab.id, installationId: studio.url },
      await readInstallation(studio.url),
    );
    expect([problem.cause, starters[0]]).toEqual(['no_model', { question: 'Why did this fail?', step: 'diagnose' }]);
    const turn = await rig.conversation().press('Why did this fail?', 'diagnose');
    expect([turn.status, turn.events.at(-1).problem, rig.model.requests]).toEqual(['finished', undefined, []]);
    expect(turn.result.publication.diagnosis.cause).not.toEqual([]);
    await expect(turn.say('Really?')).rejects.toMatchObject({ cause: 'no_model' });
    await restore();
    await turn.say('Really?');
    const roles = rig.model.requests[0].messages.map(({ role }) => role);
    expect(roles).toEqual(['system', 'user', 'assistant', 'tool', 'user']);
  });

  test('Retry takes a step again that did not get through, with no model too', async () => {
    await withoutModel();
    answering('/runs/run-1042', () => Response.json({}, { status: 500 }));
    const turn = await rig.conversation().press('Why did this fail?', 'diagnose');
    expect([turn.status, turn.result.status]).toEqual(['failed', 'failed']);
    expect(turn.events.at(-1).problem.message).toMatch(/^"run-1042" could not be read: [^\n]*500[^\n]*$/);
    studio.intercept(undefined);
    expect((await turn.retry()).result.publication.diagnosis.verdict).toBe('failed');
  });
});
