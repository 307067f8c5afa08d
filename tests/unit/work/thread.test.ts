import { expect, test } from 'vitest';
import { endingSchema } from '../../../lib/domain/run.ts';
import { matchingCommands } from '../../../lib/domain/work/commands.ts';
import { toJson, toMarkdown } from '../../../lib/ui/panel/history/export.ts';
import { entriesOf } from '../../../lib/ui/panel/thread/entries.ts';
import { groupRuns, recentRuns } from '../../../lib/ui/panel/thread/runs.ts';
import { bannerOf } from '../../../lib/ui/work/banner.ts';
import { stepsIn } from '../../../lib/ui/work/wording.ts';
import { callOf, ended, message, numbered, said, started, step } from '../../support/events.ts';

const named = (id, name) => ({ ...callOf(id), name });
const by = (agentId, ...bodies) => bodies.map((body) => ({ ...body, agentId }));
const delegated = (subAgentId, task) => ({
  type: 'sub_agent_started',
  subAgentId,
  callId: 'd',
  task,
  background: true,
});
const waits = (callId, wait) => ({ type: 'wait_started', callId, wait });
const question = { kind: 'question', question: 'Which?', choices: [] };
const card = (id) => ({ type: 'card_raised', card: { id, items: [{ callId: 'w', effect: { title: 'Delete' } }] } });
/** As in the store, an event of the lead belongs to the lead's run, whichever sub-agent started last. */
const inRun = (...bodies) =>
  numbered([started('a'), message('Go'), ...bodies]).map((event) => ({ ...event, runId: event.agentId ?? 'a' }));
const entries = (...bodies) => entriesOf(groupRuns(inRun(...bodies))[0].events).slice(1);

test("sub-agents' steps are nested, at any depth, and their words stay out of the thread", () => {
  const [work, ...rest] = entries(
    delegated('x', 'Outer'),
    ...by('x', started('x'), message('Outer'), delegated('y', 'Inner')),
    ...by('y', started('y'), step(callOf('r'), 'rows'), said('Found it.'), ended()),
  );
  const inner = { task: 'Inner', status: 'finished', report: 'Found it.', items: [{ kind: 'step' }] };
  expect([work.items, rest]).toMatchObject([[{ task: 'Outer', status: 'going', items: [inner] }], []]);
});

test("two sub-agents' cards both stand in the thread, though their calls share an id", () => {
  const asks = (id) => [delegated(id, id), ...by(id, started(id), said('', [callOf('w', { id })]), card(id))];
  const cards = entries(...asks('x'), ...asks('y')).filter(({ kind }) => kind === 'card');
  expect(cards.map(({ card, calls }) => [card.id, calls[0].arguments])).toEqual([
    ['x', '{"id":"x"}'],
    ['y', '{"id":"y"}'],
  ]);
});

test("a sub-agent's unknown outcome is shown even when it is stored after its parent has ended", () => {
  const shown = entries(
    delegated('x', 'Delete'),
    ...by('x', started('x'), said('', [callOf('w')]), { type: 'write_sent', callId: 'w', title: 'Delete' }),
    ended('failed'),
    ...by('x', step(callOf('w'), '', { status: 'unknown' }), ended('cancelled')),
  );
  expect(shown.map(({ kind }) => kind)).toEqual(['work', 'receipt', 'ending']);
});

test('a question is open until it is answered or its run ends, and the calls behind it do not spin', () => {
  const asked = [said('', [named('q', 'ask_person'), callOf('r')]), waits('q', question)];
  expect(entries(...asked)).toMatchObject([{ kind: 'wait', isOpen: true }]);
  expect(entries(...asked, ended('interrupted'))[0].isOpen).toBe(false);
  const answered = entries(...asked, { type: 'wait_ended', callId: 'q', answer: { text: 'This' } });
  expect(answered[0]).toMatchObject({ isOpen: false, answer: { text: 'This' } });
});

test('the banner says what the run waits for, though a sub-agent has reported since', () => {
  const events = inRun(waits('d', { kind: 'sub_agent' }), waits('q', question), { type: 'wait_ended', callId: 'd' });
  expect(bannerOf({ status: 'waiting' }, events).text).toBe('Waiting for you to answer');
  expect(bannerOf({ status: 'waiting' }, inRun(card('c'))).text).toBe('Waiting for you to approve or reject');
  expect(bannerOf({ status: 'paused' }, []).text).toBe('Paused until you sign in again');
  expect(bannerOf({ status: 'finished' }, [])).toBeUndefined();
});

test('Runs lists each of the eight endings, newest first', () => {
  const events = numbered(endingSchema.options.flatMap((ending) => [started(ending), message(ending), ended(ending)]));
  const listed = recentRuns(events).map(({ title, status }) => [title, status]);
  expect(listed).toEqual(endingSchema.options.map((ending) => [ending, ending]).reverse());
  expect(listed).toHaveLength(8);
});

test('commands are offered only while the first word is typed, the exact one first', () => {
  const commands = ['replan', 'plan-b', 'plan', 'goal'].map((name) => ({ name }));
  const offered = (text) => matchingCommands(text, commands).map(({ name }) => name);
  expect(offered('/Plan')).toEqual(['plan', 'plan-b', 'replan']);
  expect(['/plan it', '/var/log', 'plan', ''].flatMap(offered)).toEqual([]);
});

test('an edited plan loses its numbers and bullets, but not a figure that starts a step', () => {
  expect(stepsIn('1. Read\r\n\n 2) Ask \n- Tell\n3.\n1.5 hours later, look')).toEqual([
    'Read',
    'Ask',
    'Tell',
    '1.5 hours later, look',
  ]);
});

test('the Markdown export holds the plan, the goal with its evidence, and the brief, all as text', () => {
  const brief = {
    question: 'Keep <b>?',
    options: ['Yes'],
    evidence: [{ quote: 'late', step: 2 }],
    recommendation: 'No',
  };
  const markdown = toMarkdown(
    'Work',
    inRun(
      step(callOf('r'), 'late'),
      said('', [named('p', 'propose_plan')]),
      waits('p', { kind: 'plan', steps: ['Draft'] }),
      { type: 'wait_ended', callId: 'p', answer: { steps: ['Read', 'Fix'] } },
      { type: 'plan_approved', steps: ['Read', 'Fix'] },
      { type: 'plan_step_done', step: 1 },
      { type: 'goal_set', objective: 'Mend it', roundLimit: 20, tokenBudget: 1000 },
      { type: 'goal_noted', note: 'It is late', evidence: [2] },
      { type: 'goal_judged', met: true, reason: 'Shown.' },
      { type: 'brief_written', brief },
      ended('goal_complete'),
    ),
  );
  for (const part of [
    '- Step 2: Read the runs (done',
    '**Plan, approved**\n\n1. Read\n2. Fix',
    '- Noted: It is late (step 2)',
    '**Judge, met:** Shown.',
    '### Decision brief: Keep \\<b\\>?',
    '- "late" (step 2: Read the runs)',
    '## Plan\n\n- [x] Read\n- [ ] Fix\n\n## Goal complete\n\nMend it',
  ]) {
    expect(markdown).toContain(part);
  }
});

test("a queued message is exported without the credential in its provider's address", () => {
  const { run } = structuredClone(started('b'));
  run.settings.provider.baseUrl = 'https://gateway.test/secret/v1';
  expect(toJson('Work', inRun({ type: 'message_queued', message: { id: 'b', run } }))).not.toContain('secret');
});
