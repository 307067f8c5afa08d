import { Failure } from '../../lib/domain/failure.ts';
import { workSettingsSchema } from '../../lib/domain/work/settings.ts';
import { z } from '../../lib/domain/zod.ts';
import { Approvals } from '../../lib/gate/approvals.ts';
import { createGate } from '../../lib/gate/gate.ts';
import { Runner } from '../../lib/long-work/runner.ts';
import { send } from '../../lib/long-work/send.ts';
import { circumstancesOf, Team } from '../../lib/long-work/team.ts';
import { toolsFrom, withInput } from '../../lib/tools/define-tool.ts';
import { WORK_TOOLS } from '../../lib/tools/work-tools.ts';
import { memoryArea } from './memory-area.ts';
import { testOutlet } from './test-gate.ts';
import { checkWellFormed } from './well-formed.ts';

const POINTER = { screen: 'jobs', open: { jobId: 'job-77ab1' }, screens: ['jobs'], operations: [] };
const OWNER = { installationId: 'jobs', project: '', person: 'operator' };

export const use = (name, input = {}) => ({ calls: [{ name, input }] });

/** `look` reads; `nudge` is a routine write, and `drop` one that always asks. */
const jobTools = [
  ['look', 'read'],
  ['nudge', 'write'],
  ['drop', 'confirm'],
].map(([name, access]) => ({
  name,
  traits: { running: name, isEvidence: true, isPrivate: true },
  offer: () =>
    withInput({
      description: name,
      input: z.object({ job: z.string() }),
      prepare({ job }) {
        const title = `${name} ${job}`;
        return {
          effect: {
            kind: 'call',
            connectionId: 'jobs',
            access,
            routine: name === 'nudge',
            operation: name,
            title,
            request: job,
          },
          present: ({ status, data }) => ({ status, title, output: data }),
        };
      },
    }),
}));

/**
 * The real loop, long work and gate with no browser: a scripted model, a console of jobs, a store in memory and a clock.
 * `script(request)` gives text or `{ text, calls }`. `diesAt()` is asked wherever a worker could die.
 */
export function createWorkbench({ script, settings = {}, injectionGuard = true, diesAt = () => false, store } = {}) {
  const session = memoryArea();
  const bench = { events: [], requests: [], writes: [], time: 0, person: OWNER.person, script, deaths: 0 };
  const now = () => bench.time;
  bench.approvals = new Approvals(session, now);
  let worker;
  let lastCall = 0;

  function startWorker() {
    const death = Promise.withResolvers();
    let dead = false;
    const die = () => {
      dead = true;
      death.resolve('died');
    };
    const mayDie = () => {
      if (!dead && diesAt()) die();
      return dead ? new Promise(() => {}) : undefined;
    };
    const mortal =
      (work) =>
      async (...args) => {
        const result = await (mayDie() ?? work(...args));
        return mayDie() ?? result;
      };
    const append = mortal(async (firstRunId, bodies, agentId) => {
      store?.(bodies);
      let runId = firstRunId;
      return bodies.map((body) => {
        runId = body.type === 'run_started' ? body.run.id : runId;
        const event = { ...body, agentId, conversationId: 'c', runId, seq: bench.events.length, at: now() };
        bench.events.push(event);
        return event;
      });
    });
    const model = mortal(async (request, signal, onProgress) => {
      checkWellFormed(request.messages);
      const seen = { ...request, messages: [...request.messages], tools: request.tools.map(({ name }) => name) };
      bench.requests.push(seen);
      const reply = await bench.script({ ...seen, last: seen.messages.at(-1).text, signal, onProgress });
      const { text = '', calls = [] } = typeof reply === 'string' ? { text: reply } : reply;
      const toolCalls = calls.map(({ name, input, raw }) => ({
        id: `call${++lastCall}`,
        name,
        arguments: raw ?? JSON.stringify(input),
      }));
      const totalTokens = Math.ceil(seen.messages.reduce((sum, message) => sum + message.text.length + 20, 0) / 4);
      return { text, reasoning: '', toolCalls, usage: bench.countsTokens ? { totalTokens } : undefined };
    });
    const jobs = {
      id: 'jobs',
      writeMode: async () => 'ask',
      identify: async () => ({ person: bench.person }),
      preview: async ({ title }) => ({ kind: 'local', sentence: title }),
      readBack: async () => ({ outcome: bench.outcome ?? 'done' }),
      send: mortal(async ({ access, title, request }) => {
        if (!bench.person) throw new Failure('signed_out', 'Sign in again.');
        if (access !== 'read') bench.writes.push(title);
        if (request === 'missing') return { status: 'failed', data: 'No such job.' };
        return { status: 'done', data: `${request} is fine. ${bench.padding ?? ''}`.trim() };
      }),
    };
    const setUpRun = async (member) =>
      setUpWith(
        member,
        toolsFrom([...jobTools, ...WORK_TOOLS], { member, run: member.journal.state.run, session: {} }),
      );
    const setUpWith = (member, tools) => ({
      model,
      instructions: 'Help.',
      tools,
      gate: createGate({
        connections: [jobs, ...tools.flatMap(({ connection }) => connection ?? [])],
        owner: OWNER,
        outlet: testOutlet(),
        approvals: new Approvals({ ...session, set: mortal(session.set), remove: mortal(session.remove) }, now),
        circumstances: async () => ({ injectionGuard, ...circumstancesOf(member) }),
      }),
      onLiveReply() {},
    });
    return { runner: new Runner({ team: new Team(bench.events, append), setUpRun, now }), died: death.promise, die };
  }

  /** Does what the person did, then lets the run go as far as it can, starting a new worker whenever one dies. */
  bench.act = async (action = () => {}) => {
    worker ??= startWorker();
    for (let first = action; ; first = (_team, runner) => runner.recover()) {
      const { runner, died } = worker;
      const work = async () => {
        await first(runner.team, runner);
        runner.wake();
        await runner.idle();
      };
      if ((await Promise.race([work(), died])) !== 'died') return;
      bench.deaths++;
      worker = startWorker();
    }
  };
  bench.restart = ({ browser = false } = {}) => {
    worker.die();
    if (browser) session.items.clear();
    worker = startWorker();
    return bench.act((_team, runner) => runner.recover());
  };
  bench.newRun = () => ({
    id: crypto.randomUUID(),
    tabId: 1,
    owner: OWNER,
    settings: {
      agent: 'test',
      instructions: '',
      provider: {},
      model: 'm',
      harness: workSettingsSchema.parse(settings),
    },
  });
  bench.type = (text, more) =>
    send(worker.runner.team, bench.newRun(), { text, pointer: POINTER, localTime: 'noon', ...more });
  bench.send = (text, more) => bench.act(() => bench.type(text, more));
  bench.team = () => worker.runner.team;
  bench.runner = () => worker.runner;
  bench.of = (type) => bench.events.filter((event) => event.type === type);
  bench.endings = () =>
    bench
      .of('run_ended')
      .filter(({ agentId }) => !agentId)
      .map(({ ending }) => ending);
  bench.outputs = () => bench.of('tool_step').map(({ result }) => result.output);
  bench.cardHolder = () => bench.team().members.find(({ journal }) => journal.state.openCard)?.journal;
  bench.decide = (kind) =>
    bench.act(() => {
      const journal = bench.cardHolder();
      const { id: cardId, items } = journal.state.openCard;
      const decisions = Object.fromEntries(items.map(({ callId }) => [callId, { kind }]));
      return journal.append({ type: 'card_answered', answer: { cardId, decisions } });
    });
  return bench;
}

/** A script that gives its replies in turn, and then "Done." */
export function inTurn(...replies) {
  return (request) => {
    const reply = replies.shift() ?? 'Done.';
    return typeof reply === 'function' ? reply(request) : reply;
  };
}

export const stepIn = (text) => Number(/\[step (\d+)\]/.exec(text)?.[1]);
