import { expect, test, vi } from 'vitest';
import { connectEditor, mutateAgent, mutateWorkflow } from '../../../bridge/index.ts';
import { ConversationJournal } from '../../../lib/agent/journal.ts';
import { runLoop } from '../../../lib/agent/loop.ts';
import { editorConnection } from '../../../lib/connections/editor/connection.ts';
import { guardDrafts } from '../../../lib/connections/editor/guard-drafts.ts';
import { takeAnswer } from '../../../lib/gate/answer.ts';
import { Approvals } from '../../../lib/gate/approvals.ts';
import { askEditor } from '../../../lib/page/bridge/ask-editor.ts';
import { toolsFrom } from '../../../lib/tools/define-tool.ts';
import { EDITOR_TOOLS } from '../../../lib/tools/editor/editor-tools.ts';
import { agentEditor, askStep, toolStep, workflowEditor } from '../../support/drafts.ts';
import { memoryArea } from '../../support/memory-area.ts';
import { testGate } from '../../support/test-gate.ts';

const attributes = new Map();
const documentElement = {
  setAttribute: (name, value) => attributes.set(name, value),
  removeAttribute: (name) => attributes.delete(name),
  hasAttribute: (name) => attributes.has(name),
};
vi.stubGlobal('document', Object.assign(new EventTarget(), { documentElement }));

function open(offer) {
  const page = { ...offer };
  page.close = connectEditor({
    ...offer,
    draft: () => page.draft,
    inventory: () => offer.inventory,
    published: () => true,
    apply(mutation) {
      page.draft = (offer.kind === 'agent' ? mutateAgent : mutateWorkflow)(page.draft, mutation);
    },
    flash() {},
  });
  return page;
}

/** The real loop, tools, gate and helper. Each round is a list of calls, or a function that gives one. */
async function propose(rounds, { allowEdits = false, circumstances } = {}) {
  const rig = { events: [], clock: 0 };
  const journal = new ConversationJournal([], async (runId, bodies) => {
    rig.events.push(...bodies.map((body) => ({ ...body, runId })));
    return rig.events.slice(-bodies.length);
  });
  const approvals = new Approvals(memoryArea(), () => rig.clock);
  const editor = editorConnection({
    bridge: askEditor,
    allowsEdits: async () => allowEdits,
    writeMode: async () => 'ask',
    identify: async () => ({ person: 'owner' }),
    memory: { recall: async () => rig.seen, remember: async (seen) => Object.assign(rig, { seen }) },
  });
  const context = { session: { installation: {} }, member: { journal } };
  const options = {
    journal,
    tools: toolsFrom(EDITOR_TOOLS, context),
    gate: testGate({ connections: [editor], person: 'owner', approvals, circumstances }),
    signal: new AbortController().signal,
    now: Date.now,
    onLiveReply() {},
    async model() {
      const round = rounds.shift() ?? [];
      const calls = typeof round === 'function' ? round() : round;
      const toolCalls = calls.map(([name, input]) => ({
        id: crypto.randomUUID(),
        name,
        arguments: JSON.stringify(input),
      }));
      return { text: '', reasoning: '', toolCalls };
    },
  };
  await journal.append({ type: 'run_started', run: { id: 'run', settings: { provider: {} } } });
  await runLoop(options);
  const of = (type) => rig.events.filter((event) => event.type === type);
  return Object.assign(rig, {
    cards: () => of('card_raised').map(({ card }) => card.items.map(({ preview }) => preview.sentence)),
    result: () => of('tool_step').at(-1).result,
    ending: () => of('run_ended')[0]?.ending,
    async decide(kind) {
      const { id, items } = journal.state.openCard;
      await takeAnswer(journal, approvals, { cardId: id, decisions: { [items[0].callId]: { kind } } });
      await runLoop(options);
    },
  });
}

const READ = [['read_draft', {}]];
const PERSONA = [['set_persona', { persona: 'Only review code.' }]];

test('proposals of one turn come one by one, so that one can build on the last, and a dismissal ends nothing', async () => {
  const page = open(workflowEditor('new-workflow'));
  const steps = [askStep('Count'), askStep('Extra'), askStep('Report', '{{count.rows}}')];
  const run = await propose([READ, steps.map((step) => ['add_step', { step }])]);
  for (const decision of ['approve', 'reject', 'approve']) await run.decide(decision);
  expect(run.cards()).toEqual([['Add “Count”'], ['Add “Extra”'], ['Add “Report”']]);
  expect(page.draft.steps.map(({ id }) => id)).toEqual(['count', 'report']);
  expect(run.ending()).toBe('finished');
});

test.each([
  [['set_trigger', { type: 'schedule' }], /cron/],
  [['add_step', { step: { ...askStep('A'), id: 'mine' } }], /Its id is given to it/],
  [['remove_step', { stepId: 'search' }], /{{search}} is not a step/],
  [['move_step', { stepId: 'search', before: 'each' }], /like that already/],
])('%j goes back to the model and never becomes a card', async (call, cause) => {
  open(workflowEditor());
  const run = await propose([READ, [call]]);
  expect(run.result()).toMatchObject({ status: 'failed', output: expect.stringMatching(cause) });
  expect(run.cards()).toEqual([]);
});

test('the model is told whether a proposal was accepted, dismissed, edited over or never reviewed', async () => {
  async function told(decision, { allowEdits, edit } = {}) {
    const page = open(agentEditor());
    const run = await propose([READ, PERSONA], { allowEdits });
    Object.assign(page.draft, edit);
    if (decision) await run.decide(decision);
    return run.result().output;
  }
  expect(await told('approve')).toMatch(/^The person accepted this\. Applied to the draft/);
  expect(await told('reject')).toMatch(/^The person dismissed this/);
  expect(await told('approve', { edit: { persona: 'Mine.' } })).toContain("The person's own edit stays");
  expect(await told(undefined, { allowEdits: true })).toMatch(/^The person was not asked.* Applied to the draft/);
});

test("a step's outputs come with its tool, with the step once it is added, and with the draft", async () => {
  const outputs = 'messages[], messages[].text, messages[].channel, messages[].url';
  open(workflowEditor('new-workflow'));
  const describe = ['describe_step_tool', { connection: 'slack', tool: 'search_messages' }];
  const add = ['add_step', { step: toolStep('Look', 'slack.search_messages', { query: 'bug' }) }];
  const run = await propose([READ, [describe], [add], READ], { allowEdits: true });
  const [, described, added, read] = run.events.flatMap(({ result }) => result?.output ?? []);
  expect(JSON.parse(described).outputs).toBe(outputs);
  expect(added).toContain(JSON.stringify({ stepId: 'look', outputs }));
  expect(JSON.parse(read).outputs).toEqual({ 'slack · search_messages': outputs });
});

test.each([
  ['none', undefined, /^Not described\.$/],
  ['nonsense', { properties: 7, items: null }, /^Not described\.$/],
  ['a field that is any value', { properties: { rows: true, next: null } }, /^rows, next$/],
  [
    'very many fields',
    { properties: Object.fromEntries(Array.from({ length: 500 }, (_, at) => [`f${at}`, { properties: { a: {} } }])) },
    /^f0, [^.]*, f29$/,
  ],
])('an output schema with %s is described within bounds', async (_, outputSchema, expected) => {
  const editor = workflowEditor();
  editor.inventory.connections = [{ id: 'own', tools: [{ name: 'tool', outputSchema }] }];
  open(editor);
  const run = await propose([[['describe_step_tool', { connection: 'own', tool: 'tool' }]]]);
  expect(JSON.parse(run.result().output).outputs).toMatch(expected);
});

test.each([
  ['Europe/Madrid', 'Europe/Madrid', '0 9 * * 1 (Europe/Madrid)'],
  [undefined, 'the editor does not name', '0 9 * * 1'],
])('a schedule in the zone %s says so before and after it is set', async (timeZone, told, shown) => {
  const editor = workflowEditor();
  const page = open({ ...editor, inventory: { ...editor.inventory, timeZone } });
  const run = await propose([READ, [['set_trigger', { type: 'schedule', cron: '0 9 * * 1' }]]]);
  expect(JSON.parse(run.result().output).timeZone).toContain(told);
  expect(run.events.at(-1).card.items[0].preview.changes).toMatchObject([{ field: 'Cron', after: shown }]);
  await run.decide('approve');
  expect([run.result().output, page.draft.trigger.cron]).toEqual([expect.stringContaining(told), '0 9 * * 1']);
});

test('an hour later, and after an edit elsewhere, one card is still enough', async () => {
  const page = open(agentEditor());
  const run = await propose([READ, PERSONA]);
  run.clock += 3_600_000;
  page.draft.name = 'renamed';
  await run.decide('approve');
  expect(page.draft).toMatchObject({ name: 'renamed', persona: 'Only review code.' });
  expect(run.cards()).toHaveLength(1);
});

test.each([
  ['edited that part', (page) => Object.assign(page.draft, { persona: 'Mine.' }), /edited since/],
  ['left the editor', (page) => page.close(), /No editor is open/],
  ['opened another agent', () => open(agentEditor('sql-writer')), /code-reviewer is no longer open/],
])('when the person has %s, Apply says so and overwrites nothing', async (_, act, cause) => {
  const page = open(agentEditor());
  const run = await propose([READ, PERSONA]);
  act(page);
  await run.decide('approve');
  expect(run.result()).toMatchObject({ status: 'failed', output: expect.stringMatching(cause) });
  expect(run.events.map(({ type }) => type)).not.toContain('write_sent');
});

test('a loop is not removed once the person has put a step of their own in it', async () => {
  const page = open(workflowEditor());
  const run = await propose([READ, [['remove_step', { stepId: 'each' }]]]);
  page.draft.steps[1].steps.push({ id: 'mine', ...askStep('Mine') });
  await run.decide('approve');
  expect(page.draft.steps).toHaveLength(2);
});

test('Allow edits does not overwrite what the person typed while the model was writing', async () => {
  const page = open(agentEditor());
  const typing = () => Object.assign(page.draft, { persona: 'Mine.' }) && PERSONA;
  await propose([READ, typing], { allowEdits: true });
  expect(page.draft.persona).toBe('Mine.');
});

test('Allow edits applies one change on top of another, but not while a plan is being drafted', async () => {
  const page = open(agentEditor());
  const run = await propose([READ, PERSONA, [['set_persona', { persona: 'Second.' }]]], { allowEdits: true });
  expect(run.result().receipt.automatic.preview.changes).toEqual([
    { field: 'Persona', before: 'Only review code.', after: 'Second.' },
  ]);
  await propose([READ, PERSONA], { allowEdits: true, circumstances: { planning: true } });
  expect(page.draft.persona).toBe('Second.');
});

test('a secret in a draft reaches neither the model nor a card', async () => {
  open(agentEditor()).draft.persona = 'Sign in with password=hunter2hunter2 first.';
  const run = await propose([READ, PERSONA]);
  expect(run.cards()).toHaveLength(1);
  expect(JSON.stringify(run.events)).not.toContain('hunter2');
});

test.each([
  [{ persona: 'x'.repeat(2_000_000) }, /more than 2000000 characters/],
  [{ persona: 7 }, /malformed.*persona/s],
  [{ extra: JSON.parse('['.repeat(200) + ']'.repeat(200)) }, /nested too deeply/],
])('a draft that is too large or malformed is refused with the cause (%#)', async (fields, cause) => {
  Object.assign(open(agentEditor()).draft, fields);
  expect((await propose([READ])).result().output).toMatch(cause);
});

test('an editor refuses another version of the protocol, and a mutation for an older revision', async () => {
  const page = open(agentEditor());
  const ask = async (call) => JSON.parse(await askEditor(JSON.stringify(call)));
  expect((await ask({ version: 2, method: 'read' })).error).toMatch(/version 1/);
  const { revision } = (await ask({ method: 'read' })).result;
  page.draft.name = 'typed';
  await ask({ method: 'apply', revision, mutation: { type: 'setName', name: 'late' } });
  expect(page.draft.name).toBe('typed');
});

test.each([
  [undefined, 'PATCH /agents/{id}', 'code-reviewer', true],
  [undefined, 'PATCH /agents/{id}', 'sql-writer', false],
  [['PATCH /agents/{id}'], 'POST /agents/{id}/stop', 'code-reviewer', false],
  [[], 'POST /agents/{id}/publish', 'code-reviewer', true],
])('with draft routes %j, %s on %s is refused: %s', async (draftRoutes, operation, id, refused) => {
  const api = guardDrafts({ preview: async () => ({}) }, async () => [{ ...agentEditor(), draftRoutes }]);
  const effect = { access: 'write', operation, request: { call: { parameters: { path: { id } } } } };
  expect(
    await api.preview(effect).then(
      () => false,
      ({ message }) => /open in its editor/.test(message),
    ),
  ).toBe(refused);
});

test.each([
  ['PATCH /pools/{name}', { parameters: { path: { name: 'etl' } }, body: { slots: 5 } }, false],
  ['PATCH /pools/{id}', { parameters: { path: { id: 5 } } }, false],
  ['PATCH /agents/{id}', { parameters: { path: { id: 6 } }, body: { replicas: 5, model: { id: 5 } } }, false],
  ['DELETE /agents/{id}/runs/{run}', { parameters: { path: { id: 6, run: 5 } } }, false],
  ['POST /limits', { body: { agent_count: 5, ids: [5] } }, false],
  ['PATCH /agents/{id}', { parameters: { path: { id: 5 } } }, true],
  ['PUT /projects/{project}/agents/{id}/skills', { parameters: { path: { project: 1, id: '5' } } }, true],
  ['POST /agents/bulk', { body: { ids: [4, 5] } }, true],
  ['POST /releases', { body: { agentId: 5 } }, true],
])('beside an open draft with the id 5, %s with %j is refused: %s', async (operation, call, refused) => {
  const editor = { ...agentEditor(), id: '5', draftRoutes: undefined };
  const api = guardDrafts({ preview: async () => ({}) }, async () => [editor]);
  const refusal = await api.preview({ access: 'write', operation, request: { call } }).catch(({ message }) => message);
  expect(/open in its editor/.test(refusal)).toBe(refused);
});
