import * as fc from 'fast-check';
import { assert, expect, test } from 'vitest';
import { Failure } from '../../../lib/domain/failure.ts';
import { overallStatus } from '../../../lib/domain/work/work.ts';
import { timerOf } from '../../../lib/long-work/choose-step.ts';
import { changeQueued } from '../../../lib/long-work/send.ts';
import { createWorkbench, use } from '../../support/workbench.ts';

const REPLIES = [
  'Done.',
  'Done.',
  'Done.',
  use('look', { job: 'a' }),
  use('drop', { job: 'a' }),
  use('ask_person', { question: 'Which?' }),
  use('delegate', { task: 'Look', background: true }),
  use('delegate', { task: 'Look' }),
  use('propose_plan', { steps: ['Look'] }),
  use('wait', { minutes: 1 }),
  use('update_goal', { note: 'No access', status: 'blocked' }),
];
const ACTS = ['send', 'send', 'send', '/goal', '/plan', '/compact', 'edit', 'send_now', 'remove', 'approve', 'stop'];
const MOST_EVENTS = 5000;

const session = fc.record({
  whileWorking: fc.constantFrom('queue', 'steer'),
  replies: fc.array(fc.constantFrom(...REPLIES), { maxLength: 20, size: 'max' }),
  // Each act comes so many microtasks after the last, so that it lands anywhere within a step.
  acts: fc.array(fc.tuple(fc.constantFrom(...ACTS), fc.nat(80)), { minLength: 2, maxLength: 12 }),
});

/** Does it as the worker would, and keeps `owed` to the words that the conversation must hold. */
async function perform(bench, act, word, owed) {
  const team = bench.team();
  const [queued] = team.work.queue;
  const card = bench.cardHolder();
  if (act === 'stop') await bench.runner().stop();
  else if (act === '/compact') await bench.type(act);
  else if (act === 'send' || act.startsWith('/')) {
    await bench.type(act === 'send' ? word : `${act} ${word}`);
    owed.add(word);
  } else if (act === 'approve' && card) {
    const { id: cardId, items } = card.state.openCard;
    const decisions = Object.fromEntries(items.map(({ callId }) => [callId, { kind: 'approve' }]));
    await card.append({ type: 'card_answered', answer: { cardId, decisions } });
  } else if (act !== 'approve' && queued) {
    await changeQueued(team, queued.id, { kind: act, text: word });
    if (act !== 'send_now') owed.delete(queued.text.split(' ').at(-1));
    if (act === 'edit') owed.add(word);
  }
}

test('whenever the person acts, each message is kept exactly once, runs never overlap and nothing is left spinning', async () => {
  const holds = async ({ whileWorking, replies, acts }) => {
    const left = [...replies];
    const bench = createWorkbench({
      script: ({ tools }) => (tools.length > 0 && left.shift()) || 'Done.',
      settings: { whileWorking, goalRoundLimit: 2 },
      store: () => assert(bench.events.length < MOST_EVENTS, 'It spins.'),
    });
    await bench.act();
    const owed = new Set();
    for (const [index, [act, delay]] of acts.entries()) {
      for (let tick = 0; tick < delay; tick++) await undefined;
      await perform(bench, act, `word${index}`, owed).catch((error) => expect(error).toBeInstanceOf(Failure));
      bench.runner().wake();
    }
    await bench.act();

    const { work, members } = bench.team();
    const texts = [
      ...bench.of('message').filter(({ agentId }) => !agentId),
      ...bench.of('wait_ended').map(({ answer }) => answer),
      ...work.queue,
    ];
    expect(texts.flatMap(({ text }) => text?.match(/word\d+/) ?? []).sort()).toEqual([...owed].sort());
    const bounds = bench.events.filter(({ type, agentId }) => !agentId && /^run_(started|ended)$/.test(type));
    expect(bounds.map(({ type }) => type[4]).join('')).toMatch(/^(se)*s?$/);
    if (overallStatus(work) === 'going') expect(members.some(timerOf)).toBe(true);
    expect(bench.endings()).not.toContain('failed');
  };
  await fc.assert(fc.asyncProperty(session, holds), { seed: 8, numRuns: 120 });
});
