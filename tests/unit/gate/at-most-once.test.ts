import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ConversationJournal } from '../../../lib/agent/journal.ts';
import { takeToolSteps } from '../../../lib/agent/tool-steps.ts';
import { takeAnswer } from '../../../lib/gate/answer.ts';
import { Approvals } from '../../../lib/gate/approvals.ts';
import { memoryArea } from '../../support/memory-area.ts';
import { testGate, testOutlet } from '../../support/test-gate.ts';

const CALLS = ['a', 'b'];
const signal = new AbortController().signal;

/** Two writes on one card, in a world whose worker can die just before or just after anything that lasts. */
function createWorld() {
  const toolCalls = CALLS.map((id) => ({ id, name: 'write', arguments: JSON.stringify({ id, value: 0 }) }));
  const events = [
    { type: 'run_started', run: { id: 'run' } },
    { type: 'model_step', reply: { text: '', toolCalls } },
  ];
  const world = { events, sent: [], approved: [], now: 0, area: memoryArea(), deaths: 0, resumed: 0 };

  world.work = (job, lifespan = Number.POSITIVE_INFINITY) => {
    const death = Promise.withResolvers();
    let left = lifespan;
    // A dead worker does not unwind: it just never goes on.
    const breathe = () => (left-- > 0 ? undefined : new Promise(() => death.resolve(world.deaths++)));
    const mortal =
      (act) =>
      async (...given) => {
        await breathe();
        const value = await act(...given);
        await breathe();
        return value;
      };
    const { get, set, remove } = world.area;
    const approvals = new Approvals({ get, set: mortal(set), remove: mortal(remove) }, () => world.now);
    const journal = new ConversationJournal(
      events,
      mortal((_runId, bodies) => events.push(...bodies) && bodies),
    );
    if (journal.state.openCalls.some(({ accepted }) => accepted)) world.resumed++;
    const connection = {
      id: 'console',
      writeMode: async () => 'ask',
      identify: async () => ({ person: 'owner' }),
      preview: async () => ({ baseline: 'before' }),
      readBack: mortal((_effect, { baseline }) => ({ outcome: 'unchanged', detail: baseline })),
      send: mortal(({ request }) => world.sent.push(request) && { status: 'done' }),
    };
    const prepare = async (request) => ({
      effect: {
        connectionId: 'console',
        access: 'confirm',
        routine: false,
        operation: 'write',
        title: 'Write',
        request,
      },
      present: ({ status }) => ({ status, title: 'Write', output: '' }),
    });
    const gate = testGate({ connections: [connection], person: 'owner', approvals });
    const live = async () => {
      await job?.(journal, approvals);
      while (!journal.state.openCard && !journal.state.rejected && journal.state.openCalls.length > 0) {
        await takeToolSteps({ journal, gate, signal, tools: [{ name: 'write', prepare }], now: () => world.now });
      }
    };
    return Promise.race([live(), death.promise]);
  };
  return world;
}

async function act(world, { kind, lifespan, other }, turn) {
  if (kind === 'expire') world.now += 91_000;
  if (kind === 'restart') world.area.items.clear();
  const cards = world.events.filter(({ type }) => type === 'card_raised');
  // A second tab may still show an older card.
  const { card, raisedAt } = cards.at(kind === 'second tab' ? 0 : -1) ?? {};
  if (!card || kind === 'expire' || kind === 'restart') return world.work(undefined, lifespan);
  const decisions = {};
  for (const [index, { callId, effect }] of card.items.entries()) {
    const edit = { kind: 'edit', arguments: JSON.stringify({ id: callId, value: turn + 1 }) };
    decisions[callId] = index > 0 ? { kind: other } : kind === 'edit' ? edit : { kind: 'approve' };
    if (decisions[callId].kind === 'approve' && world.now - raisedAt <= 90_000) world.approved.push(effect.request);
  }
  const answer = (journal, approvals) => takeAnswer(journal, approvals, { cardId: card.id, decisions }, testOutlet());
  await world.work(answer, lifespan);
  if (kind === 'double click') await world.work(answer);
}

const action = fc.record({
  kind: fc.constantFrom('approve', 'edit', 'expire', 'restart', 'double click', 'second tab'),
  other: fc.constantFrom('approve', 'reject', 'defer'),
  lifespan: fc.option(fc.integer({ min: 0, max: 24 }), { nil: undefined, freq: 3 }),
});

test('whatever the order of answers, expiries and deaths, a write leaves at most once and only as approved', async () => {
  const seen = { sends: 0, deaths: 0, unknown: 0, resumed: 0 };
  await fc.assert(
    fc.asyncProperty(fc.array(action, { minLength: 2, maxLength: 10 }), async (actions) => {
      const world = createWorld();
      for (const [turn, one] of [{ kind: 'restart' }, ...actions].entries()) {
        await act(world, one, turn);
        for (const event of world.events) event.raisedAt ??= world.now;
      }
      await world.work();
      for (const id of CALLS) expect(world.sent.filter((request) => request.id === id).length).toBeLessThanOrEqual(1);
      for (const request of world.sent) expect(world.approved).toContainEqual(request);
      // Whichever worker reads an accepted write back, it has the state from before the write.
      for (const { callId } of world.events.filter(({ type }) => type === 'write_accepted')) {
        const results = world.events.filter(({ type, call }) => type === 'tool_step' && call.id === callId);
        expect(results).toMatchObject([{ result: { receipt: { outcome: 'unchanged', detail: 'before' } } }]);
      }
      seen.resumed += world.resumed;
      seen.sends += world.sent.length;
      seen.deaths += world.deaths;
      seen.unknown += world.events.filter(({ result }) => result?.status === 'unknown').length;
    }),
    { seed: 3, numRuns: 300 },
  );
  // The property says nothing unless writes left, and workers died between sending one and storing its result.
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(10);
});
