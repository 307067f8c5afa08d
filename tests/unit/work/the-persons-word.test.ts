import { describe, expect, test } from 'vitest';
import { Failure } from '../../../lib/domain/failure.ts';
import { UnusableReply } from '../../../lib/domain/model.ts';
import { usageOf } from '../../../lib/domain/run-status.ts';
import { estimateTokens } from '../../../lib/domain/tokens.ts';
import { retryEvents } from '../../../lib/long-work/opening.ts';
import { changeQueued } from '../../../lib/long-work/send.ts';
import { createWorkbench, inTurn, use } from '../../support/workbench.ts';

const each = (name, ...jobs) => ({ calls: jobs.map((job) => ({ name, input: { job } })) });
const textOf = (request) => request.messages.map(({ text }) => text).join('\n');

describe('a steer', () => {
  const steered = () => createWorkbench({ settings: { whileWorking: 'steer' } });

  test.each(['nudge', 'drop'])('is heard before the %s that the model was writing', async (name) => {
    const bench = steered();
    bench.script = inTurn(() => bench.type('no, do not').then(() => each(name, 'a', 'b')));
    await bench.send('Go');
    expect([bench.writes, bench.of('card_raised'), bench.endings()]).toEqual([[], [], ['finished']]);
    expect(textOf(bench.requests[1])).toMatch(/Not sent: the person wrote first.*no, do not$/s);
  });

  test('holds the rest of an approved card', async () => {
    const bench = steered();
    bench.script = inTurn(each('drop', 'a', 'b', 'c'));
    await bench.send('Go');
    bench.writes.push = (title) => void bench.type('wait') ?? Array.prototype.push.call(bench.writes, title);
    await bench.decide('approve');
    expect([...bench.writes]).toEqual(['drop a']);
  });

  test('does not undo an approval that came after it', async () => {
    const bench = steered();
    bench.script = inTurn({ calls: [...each('drop', 'a').calls, ...each('nudge', 'b').calls] });
    await bench.send('Go');
    await bench.send('only a');
    await bench.decide('approve');
    expect(bench.writes).toEqual(['drop a']);
  });

  test('reaches a sub-agent before its write, and then its parent', async () => {
    const bench = steered();
    const steerThenWrite = () => bench.type('leave a alone').then(() => each('nudge', 'a'));
    bench.script = inTurn(use('delegate', { task: 'Nudge' }), steerThenWrite, each('nudge', 'b'), 'Report.');
    await bench.send('Go');
    expect(bench.writes).toEqual(['nudge b']);
    expect([2, 4].map((index) => bench.requests[index].messages.at(-1).text)).toEqual(
      Array(2).fill(expect.stringContaining('leave a alone')),
    );
  });

  test('that is removed holds nothing', async () => {
    const bench = steered();
    bench.script = inTurn(async () => {
      await bench.type('no');
      await changeQueued(bench.team(), bench.team().work.queue[0].id, { kind: 'remove' });
      return each('nudge', 'a');
    });
    await bench.send('Go');
    expect(bench.writes).toEqual(['nudge a']);
  });
});

describe('after an unknown outcome in item 2 of five', () => {
  const jobs = ['a', 'b', 'c', 'd', 'e'];
  const asked = (bench) => bench.cardHolder().state.openCard.items.map(({ effect }) => effect.title);

  test('the rest of an approved card wait for the person', async () => {
    const bench = createWorkbench({ script: inTurn(each('drop', ...jobs)) });
    bench.writes.push = (title) => {
      Array.prototype.push.call(bench.writes, title);
      if (title === 'drop b') throw new Error('The connection was reset.');
    };
    await bench.send('Go');
    await bench.decide('approve');
    expect([[...bench.writes], asked(bench)]).toEqual([
      ['drop a', 'drop b'],
      ['drop c', 'drop d', 'drop e'],
    ]);
    expect(bench.cardHolder().state.openCard.items[0].reason).toContain('unknown');
    await bench.decide('approve');
    expect([...bench.writes]).toEqual(jobs.map((job) => `drop ${job}`));
  });

  test('routine writes wait too, even where a restart lost the outcome and unattended writes are on', async () => {
    const diesAt = () => bench.writes.length === 2 && bench.deaths === 0;
    const bench = createWorkbench({
      script: inTurn(each('nudge', ...jobs)),
      diesAt,
      settings: { unattendedWrites: true },
    });
    await bench.send('Go');
    expect([bench.writes.length, asked(bench)]).toEqual([2, ['nudge c', 'nudge d', 'nudge e']]);
  });
});

describe('tokens are counted for a reply that', () => {
  const usage = (bench) => bench.events.flatMap((event) => usageOf(event) ?? []);
  const estimate = { estimated: true, inputTokens: expect.toSatisfy((count) => count > 100) };

  test.each(['Half a reply', ''])('is stopped at %j', async (text) => {
    const bench = createWorkbench();
    let stopping;
    bench.script = ({ onProgress, signal }) => {
      onProgress({ text, reasoning: '' });
      stopping = bench.runner().stop();
      signal.throwIfAborted();
    };
    await bench.send('Go');
    await stopping;
    expect(usage(bench)).toMatchObject([estimate]);
  });

  test('is dropped in mid-stream, each time, but not for a request that was refused', async () => {
    const bench = createWorkbench({
      script: inTurn(
        ({ onProgress }) => {
          onProgress({ text: 'Half', reasoning: '' });
          throw new Failure('model', 'Cut short.');
        },
        ({ onProgress }) => {
          onProgress({ text: 'Half', reasoning: '' });
          onProgress({ text: '', reasoning: '', retry: { at: 0, attempt: 1, reason: '' } });
          return 'Whole.';
        },
        () => Promise.reject(new Failure('model', 'Wrong key.')),
      ),
    });
    for (const text of ['One', 'Two', 'Three']) await bench.send(text);
    expect(usage(bench)).toMatchObject([estimate, estimate]);
  });

  test("is cut at the limit, against its goal's budget too", async () => {
    const counts = { inputTokens: 70, outputTokens: 30, totalTokens: 100, estimated: false };
    const bench = createWorkbench({
      script: () => Promise.reject(new UnusableReply(new Failure('model', 'Cut.'), counts)),
    });
    await bench.send('/goal Watch');
    expect([bench.team().work.goal.tokensUsed, bench.endings()]).toEqual([100, ['failed']]);
  });
});

describe('/compact', () => {
  test('shows the summariser all of a long message, in requests that fit the context', async () => {
    const facts = ['The owner is Ines.', 'The port is 7071.', 'The code word is heron.'];
    const script = (request) =>
      request.tools.length > 0 ? 'Noted.' : facts.filter((fact) => request.last.includes(fact)).join(' ');
    const bench = createWorkbench({ script, settings: { contextTokens: 8192 } });
    await bench.send(facts.join(' row 12, col 7;'.repeat(550)));
    await bench.send('/compact');
    const summarising = bench.requests.filter(({ tools }) => tools.length === 0);
    expect(Math.max(...summarising.map((request) => estimateTokens(textOf(request))))).toBeLessThan(8192 * 0.75);
    expect(bench.of('compacted').at(-1).summary).toContain(facts.join(' '));
  });

  test('is guided by the words after it, and Retry compacts with them', async () => {
    const bench = createWorkbench({
      script: inTurn('Hi.', () => Promise.reject(new Failure('model', 'Down.')), 'Short.'),
    });
    await bench.send('Hello');
    await bench.send('/compact keep the ports');
    await bench.act((team) =>
      team.lead.journal.append({ type: 'run_started', run: bench.newRun() }, ...retryEvents(team)),
    );
    expect([bench.endings(), bench.of('compacted').length]).toEqual([['finished', 'failed', 'finished'], 1]);
    expect(bench.requests.map(({ instructions }) => instructions.includes('keep the ports'))).toEqual([
      false,
      true,
      true,
    ]);
  });
});

describe('an edited message', () => {
  const asks = use('ask_person', { question: 'Which?' });
  async function sendAndStop(bench, text) {
    bench.script = inTurn(asks);
    await bench.send(text);
    await bench.act((_team, runner) => runner.stop());
    bench.script = inTurn(each('nudge', 'a'));
    return { replaces: bench.of('message').at(-1).seq };
  }

  test.each(['/plan Tidy', '/goal Watch'])('takes what %s began along, also after a restart', async (text) => {
    const bench = createWorkbench();
    await bench.send('Just nudge a', await sendAndStop(bench, text));
    await bench.restart();
    expect(bench.team().work).toMatchObject({ planning: false, plan: undefined, goal: undefined });
    expect(bench.writes).toEqual(['nudge a']);
  });

  test('brings back the goal that it had replaced, but not one that the person has dropped', async () => {
    const bench = createWorkbench();
    await sendAndStop(bench, '/goal First');
    const edit = await sendAndStop(bench, '/goal Second');
    await bench.send('Never mind', edit);
    expect(bench.team().work.goal).toMatchObject({ objective: 'First', status: 'paused' });
    await bench.act((team) => team.lead.journal.append({ type: 'goal_changed', status: 'dropped' }));
    await bench.send('Again', { replaces: bench.of('message').at(-1).seq });
    expect(bench.team().work.goal).toBeUndefined();
  });
});

test('a made-up tool is not named in the thread, and an approved call whose tool has gone fails in plain words', async () => {
  const bench = createWorkbench({ script: inTurn(use('fly_away'), each('drop', 'a')) });
  await bench.send('Go');
  const [{ call }] = bench.cardHolder().state.openCalls;
  call.name = 'set_field';
  await bench.decide('approve');
  const [madeUp, gone] = bench.of('tool_step').map(({ result }) => result);
  expect([madeUp.title, gone.title]).toEqual(['Tried something that is not available', 'drop a']);
  expect(gone.output).toMatch(/^Nothing was changed, since its screen has closed/);
});
