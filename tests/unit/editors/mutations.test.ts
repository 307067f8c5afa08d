import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { workflowDefinition } from '../../../demo/definitions.ts';
import { lookUp } from '../../../lib/connections/editor/look-ups.ts';
import { planMutation } from '../../../lib/connections/editor/plan.ts';
import { Failure } from '../../../lib/domain/failure.ts';
import { agentEditor, askStep, longWorkflow, toolStep, workflowEditor } from '../../support/drafts.ts';

const add = (step, place = {}) => ({ type: 'addStep', step, place });
const move = (stepId, place) => ({ type: 'moveStep', stepId, place });
const update = (stepId, step) => ({ type: 'updateStep', stepId, step });
const branch = (...lanes) => ({ type: 'branch', name: 'Route', lanes: lanes.map((when) => ({ when })) });
const search = (input) => add(toolStep('Look', 'slack.search_messages', input));
const after = (editor, ...intents) => intents.reduce((now, intent) => planMutation(now, intent).after, editor);
const listsOf = (step) => (step.steps ? [step.steps] : (step.lanes?.map(({ steps }) => steps) ?? []));
const outline = (steps) =>
  steps
    .map(
      (step) =>
        step.id +
        listsOf(step)
          .map((list) => `[${outline(list)}]`)
          .join(''),
    )
    .join(' ');

test('the six agent mutations each change their own part', () => {
  const { draft } = after(
    agentEditor(),
    { type: 'setName', name: 'reviewer' },
    { type: 'setDescription', description: 'Reviews' },
    { type: 'setPersona', persona: 'Be brief.' },
    { type: 'setModel', model: { override: 'base-8b', reasoningEffort: 'low' } },
    { type: 'setModel', model: { override: '' } },
    { type: 'addContext', kind: 'skill', id: 'summarize' },
    { type: 'removeContext', kind: 'connection', id: 'linear' },
  );
  expect(draft).toEqual({
    name: 'reviewer',
    description: 'Reviews',
    persona: 'Be brief.',
    model: { preset: 'deep', reasoningEffort: 'low' },
    skills: ['summarize'],
    connections: [],
  });
});

test.each([
  [add(askStep('Sum up'), { before: 'search' }), 'sum_up search each[classify route[file]]'],
  [add(askStep('Sum up'), { after: 'classify' }), 'search each[classify sum_up route[file]]'],
  [add(askStep('Sum up'), { parent: 'route', lane: 0 }), 'search each[classify route[file sum_up]]'],
  [add(askStep('Search')), 'search each[classify route[file]] search_2'],
  [add(askStep('Item')), 'search each[classify route[file]] item_2'],
  [add(askStep('要約')), 'search each[classify route[file]] step'],
  [move('file', { after: 'classify' }), 'search each[classify file route[]]'],
  [update('route', branch('otherwise', '{{classify.isBug}}')), 'search each[classify route[][file]]'],
  [update('route', branch('{{classify.isUrgent}}')), 'search each[classify route[file]]'],
  [{ type: 'removeStep', stepId: 'each' }, 'search'],
])('%j gives %s', (intent, expected) => {
  expect(outline(after(workflowEditor(), intent).draft.steps)).toBe(expected);
});

test.each([
  [agentEditor, { type: 'setModel', model: { override: 'gpt-x' } }, /no allowlisted model "gpt-x".*base-8b/],
  [agentEditor, { type: 'setModel', model: { preset: 'fast' } }, /no preset "fast".*quick/],
  [agentEditor, { type: 'addContext', kind: 'skill', id: 'flying' }, /no skill "flying"/],
  [agentEditor, { type: 'removeContext', kind: 'connection', id: 'slack' }, /not attached/],
  [agentEditor, { type: 'setName', name: '' }, /needs a name/],
  [agentEditor, add(askStep('A')), /agent editor does not take addStep/],
  [() => ({ ...agentEditor(), mutations: ['setName'] }), { type: 'setPersona', persona: '' }, /does not take/],
  [workflowEditor, { type: 'setTrigger', trigger: { type: 'schedule', cron: '0 25 * * *' } }, /five cron fields/],
  [workflowEditor, { type: 'removeStep', stepId: 'nope' }, /no step "nope"/],
  [workflowEditor, { type: 'removeStep', stepId: 'search' }, /step:each: {{search}} is not a step/],
  [workflowEditor, move('search', { after: 'each' }), /{{search}} is not a step that runs before/],
  [workflowEditor, move('file', {}), /{{item}} exists only inside a loop/],
  [workflowEditor, move('each', { parent: 'route', lane: 0 }), /cannot move into/],
  [workflowEditor, move('each', { before: 'file' }), /cannot move into/],
  [workflowEditor, add(askStep('A'), { parent: 'search' }), /not a loop or a branch/],
  [workflowEditor, add(askStep('A'), { parent: 'route', lane: 3 }), /lane from 0 to 0/],
  [workflowEditor, add({ ...askStep('A'), agent: 'ghost' }), /no agent "ghost"/],
  [workflowEditor, add(toolStep('A', 'slack.shout', {})), /no slack tool "shout"/],
  [workflowEditor, update('each', askStep('A')), /would drop steps inside "each"/],
  [workflowEditor, search({}), /query is required/],
  [workflowEditor, search({ query: 'x', limit: 'many' }), /limit must be integer/],
  [workflowEditor, search({ query: 'x', limit: 'about {{trigger.count}}' }), /limit must be integer/],
  [workflowEditor, search({ query: 'x', channel: '{{trigger.channel}}' }), /channel/],
])('an unsound mutation is refused with its cause (%#)', (open, intent, cause) => {
  expect(() => planMutation(open(), intent)).toThrow(cause);
});

test('a template may stand for any argument, and a near miss is mended', () => {
  const argumentsOf = (limit) => planMutation(workflowEditor(), search({ query: 'x', limit })).mutation.step.arguments;
  expect(argumentsOf('{{trigger.count}}')).toEqual({ query: 'x', limit: '{{trigger.count}}' });
  expect(argumentsOf('20')).toEqual({ query: 'x', limit: 20 });
});

test("a tool's pattern is applied, unless it could backtrack without end", () => {
  const editor = workflowEditor();
  const { query } = editor.inventory.connections[0].tools[0].inputSchema.properties;
  query.pattern = '^in:#\\w+$';
  expect(() => planMutation(editor, search({ query: 'x' }))).toThrow(/must match/);
  query.pattern = '^(a+)+$';
  expect(planMutation(editor, search({ query: `${'a'.repeat(60)}!` })).mutation.stepId).toBe('look');
});

test("a fault of the person's own elsewhere does not block a mutation", () => {
  const editor = workflowEditor();
  editor.draft.steps[0].tool = 'gone';
  expect(outline(after(editor, add(askStep('A'))).draft.steps)).toMatch(/ a$/);
});

test('the look-ups find a tool by what it does, and a long pipeline comes as an outline', () => {
  expect(lookUp(workflowEditor(), { type: 'searchTools', query: 'creating issues' }).tools[0].tool).toBe(
    'create_issue',
  );
  const long = longWorkflow(200);
  expect(lookUp(long, { type: 'readDraft' }).outline).toContain('step19_8 (tool) in loop19');
  expect(lookUp(long, { type: 'readDraft', stepId: 'step19_8' }).arguments.text).toBe('{{step19_7.text}}');
});

/** Checked apart from the product's own diagnostics. Gives every id. */
function expectSound(steps, visible = ['trigger']) {
  return steps.flatMap((step, index) => {
    const known = [...visible, ...steps.slice(0, index).map(({ id }) => id)];
    const own = JSON.stringify(step, (key, value) => (key === 'steps' ? undefined : value));
    for (const [, name] of own.matchAll(/{{(\w+)/g)) expect(known).toContain(name);
    return [step.id, ...listsOf(step).flatMap((list) => expectSound(list, step.over ? [...known, 'item'] : known))];
  });
}

test('any sequence of accepted mutations leaves a valid workflow, and a refused one changes nothing', async () => {
  const id = fc.constantFrom('search', 'each', 'classify', 'route', 'file', 'a', 'a_2', 'route_2', 'nope');
  const text = fc.oneof(
    fc.constant('plain'),
    fc.oneof(id, fc.constantFrom('item', 'trigger')).map((one) => `{{${one}.x}}`),
  );
  const step = fc.oneof(
    text.map((prompt) => askStep('A', prompt)),
    text.map((query) => toolStep('Search', 'slack.search_messages', { query })),
    text.map((over) => ({ type: 'loop', name: 'A', over })),
    fc.array(text, { minLength: 1, maxLength: 3 }).map((lanes) => branch(...lanes)),
  );
  const place = fc.oneof(
    fc.record({ before: id }),
    fc.record({ after: id }),
    fc.record({ parent: id, lane: fc.nat(2) }, { requiredKeys: [] }),
  );
  const intent = fc.oneof(
    { weight: 3, arbitrary: fc.tuple(step, place).map((both) => add(...both)) },
    { weight: 2, arbitrary: fc.tuple(id, place).map((both) => move(...both)) },
    fc.tuple(id, step).map((both) => update(...both)),
    id.map((stepId) => ({ type: 'removeStep', stepId })),
    fc
      .constantFrom('0 8 * * 1-5', 'daily')
      .map((cron) => ({ type: 'setTrigger', trigger: { type: 'schedule', cron } })),
  );
  const outcomes = new Set();
  const holds = (intents) => {
    let editor = workflowEditor();
    for (const one of intents) {
      const given = editor;
      const before = JSON.stringify(given.draft);
      try {
        editor = after(given, one);
      } catch (error) {
        expect(error).toBeInstanceOf(Failure);
      }
      outcomes.add(`${one.type} ${editor === given}`);
      expect(JSON.stringify(given.draft)).toBe(before);
      if (editor === given) continue;
      const ids = expectSound(workflowDefinition.parse(editor.draft).steps);
      expect(new Set(ids).size).toBe(ids.length);
      const grown = ids.length - before.match(/"id":|$/g).length + 1;
      if (one.type !== 'removeStep') expect(grown).toBe(one.type === 'addStep' ? 1 : 0);
    }
  };
  await fc.assert(fc.property(fc.array(intent, { maxLength: 30, size: 'max' }), holds), { seed: 7, numRuns: 100 });
  expect(outcomes.size, 'each of the five was both accepted and refused').toBe(10);
});
