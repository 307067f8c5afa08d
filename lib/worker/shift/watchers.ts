import PQueue from 'p-queue';
import type { Call } from '../../catalog/operation.ts';
import { dataOf } from '../../catalog/pages/follow-pages.ts';
import { clip } from '../../catalog/results/fields.ts';
import type { LongChange, Outcome } from '../../domain/effect.ts';
import { Failure, isOutage, needsSignIn, type Problem } from '../../domain/failure.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import { isJsonObject } from '../../domain/json.ts';
import { endWatcherId, fellShort, OUTCOME_WORDS } from '../../domain/receipt.ts';
import { type Finding, WATCH_HOURS, type Watcher } from '../../domain/shift.ts';
import { conditionHolds } from '../../long-work/condition.ts';
import { endsIn } from '../../profiles/ends.ts';
import { saveDuty } from '../../settings/duties.ts';
import { database } from '../../store/database.ts';
import { readConversation, readEvents } from '../../store/reads.ts';
import { readDuty } from '../../store/shift.ts';
import { changeDuty, deleteDuty, noteAnswered, raiseFinding } from '../../store/writes/shift.ts';
import { checkWatch } from '../../tools/watch.ts';
import { nameRun } from '../../workspace/runs/console-runs.ts';
import { kindsOf } from '../../workspace/runs/subjects.ts';
import type { DutyHandler } from './handler.ts';
import { reachUnattended, type UnattendedReach } from './reach.ts';
import { noteTrouble, problemOf, waitAfter } from './trouble.ts';
import { startUnattended } from './unattended.ts';

const AT_ONCE = 4;
const END_SECONDS = 30;
const NAME_LENGTH = 79;

type Report = Pick<Finding, 'event' | 'title' | 'detail' | 'url' | 'step'>;

interface Answer {
  call: Call;
  outcome: Outcome;
}

function next(watcher: Watcher, now: number): number {
  const { everySeconds, expiresAt } = watcher;
  return Math.min(now + waitAfter(watcher, everySeconds * 1000), expiresAt > now ? expiresAt : Infinity);
}

/** Equal for one read, in whatever order its arguments were given. */
function readKey({ id, read, ends }: Watcher): string {
  const inOrder = (_name: string, value: unknown): unknown =>
    isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b))) : value;
  return ends?.kind === 'read_back' ? id : JSON.stringify(read, inOrder);
}

/** The operation is looked up afresh, so one that has stopped counting as a read is never sent. */
async function ask({ check, channel }: UnattendedReach, read: Watcher['read']): Promise<Answer> {
  const call = await check(read);
  return { call, outcome: await channel.read(call.effect) };
}

function reportOfStates(
  reach: UnattendedReach,
  change: Extract<LongChange, { kind: 'states' }>,
  data: unknown,
): Report | undefined {
  const ended = endsIn(change, data);
  if (!ended) return undefined;
  const { name, ids = {} } = change;
  const shown = ended.find(({ end }) => end === 'failed') ?? ended[0];
  if (!shown) return { event: 'stopped', title: `${name}: no longer there` };
  const tallies = [...Map.groupBy(ended, ({ end }) => end)].map(([end, { length }]) => `${length} ${end}`);
  const title = ended.length > 1 ? `${name}: ${tallies.join(', ')}` : `${name} ${shown.end}`;
  const run = nameRun(reach, shown.item, { name: "''", ids });
  const runIds = Object.assign({}, ...kindsOf(reach.session.profile).map((kind) => kind.ids));
  const isRun = Object.keys(ids).length > 0 && Object.keys(ids).every((id) => Object.hasOwn(runIds, id));
  return {
    event: ended.every(({ end }) => end === 'succeeded' || end === 'ended') ? 'finished' : 'stopped',
    title,
    url: run.url,
    ...(shown.end === 'failed' && isRun && { step: { name: 'diagnose', input: run.ids } }),
  };
}

/** What to tell the person, if the wait is over. */
async function reportOn(
  watcher: Watcher,
  reach: UnattendedReach,
  answer: () => Promise<Answer>,
): Promise<Report | undefined> {
  const { name, until, ends } = watcher;
  if (ends?.kind === 'read_back') {
    const { outcome, detail } = await reach.channel.readBack(ends.effect, { ...ends.evidence, isWatched: true });
    const title = `${OUTCOME_WORDS[outcome]}: ${ends.name}`;
    return outcome === 'under_way' ? undefined : { event: fellShort(outcome) ? 'stopped' : 'finished', title, detail };
  }
  const { call, outcome } = await answer();
  const data = dataOf(outcome, call);
  if (ends) return reportOfStates(reach, ends, data);
  // People in the answer have their stand-ins, so those in the condition need them too.
  if (!conditionHolds(await reach.outlet.mask(until), data)) return undefined;
  const id = Object.values(call.arguments.parameters?.path ?? {}).at(-1);
  return { event: 'finished', title: `${name} now holds`, url: call.present(outcome).links?.[String(id)] };
}

/** One write tells the person and ends the watching, so a worker that dies does both or neither. */
function finish(watcher: Watcher, report: Report, runsPrompt = false): Promise<Watcher | undefined> {
  const { id, owner } = watcher;
  return database.transaction('rw', database.duties, database.findings, async () => {
    const stored = (await readDuty(id)) as Watcher | undefined;
    // The person may have deleted or edited it during the look.
    if (!stored || stored.owed || stored.until !== watcher.until || readKey(stored) !== readKey(watcher))
      return undefined;
    await raiseFinding({ id, owner, dutyId: id, ...report });
    if (runsPrompt && stored.then)
      return changeDuty<Watcher>(stored, () => ({ owed: crypto.randomUUID(), trouble: undefined }));
    await deleteDuty(id);
    return undefined;
  });
}

function expire(watcher: Watcher, problem?: Problem): Promise<unknown> {
  const { name, ends, doubts = [], then } = watcher;
  const state = ends ? 'It had not ended when the watcher expired.' : 'The condition did not hold before it expired.';
  const lines = [
    problem ? `Its last look failed. ${problem.message}` : state,
    ...doubts,
    then && 'Its prompt was not run.',
  ];
  return finish(watcher, {
    event: 'stopped',
    title: `Stopped watching ${name}`,
    detail: lines.filter(Boolean).join('\n'),
  });
}

/** The watcher stays while its prompt runs, so that a pause for a sign-in is told of and lifted like any other. */
async function runPrompt(watcher: Watcher): Promise<void> {
  const { id, name, owner, owed: conversationId, then, read, until, place } = watcher;
  if (!conversationId) return;
  const begun = await readConversation(conversationId);
  const isOver = watcher.lastRun?.conversationId === conversationId && begun?.status !== 'going';
  if (!then || (isOver && (begun?.status !== 'paused' || Date.now() >= watcher.expiresAt))) return deleteDuty(id);
  if (begun) return;
  const prompt = `${then}\n\nA watcher has found that \`${until}\` holds for ${JSON.stringify(read)}.`;
  try {
    await startUnattended({ conversationId, duty: watcher, prompt, place });
  } catch (error) {
    const problem = await problemOf(error, owner);
    if (isOutage(problem) && Date.now() < watcher.expiresAt) return noteTrouble(watcher, problem, next);
    const title = `${name}: Its prompt could not run`;
    await raiseFinding({ id: conversationId, owner, dutyId: id, event: 'stopped', title, detail: problem.message });
    await deleteDuty(id);
  }
}

async function fail(watcher: Watcher, problem: Problem): Promise<void> {
  await (Date.now() >= watcher.expiresAt ? expire(watcher, problem) : noteTrouble(watcher, problem, next));
}

/** A doubt goes once the response has laid it to rest. */
function doubtsLeft({ doubts, until }: Watcher, { call, outcome }: Answer): string[] | undefined {
  try {
    return doubts && checkWatch(until, call, outcome).doubts;
  } catch {
    return doubts;
  }
}

/** One request serves all of these, and they are next due together. */
async function look(sharing: Watcher[], reach: UnattendedReach): Promise<void> {
  const now = Date.now();
  let asking: Promise<Answer> | undefined;
  const problems = new Map<unknown, Problem>();
  for (const watcher of sharing) {
    const answer = (): Promise<Answer> => (asking ??= ask(reach, watcher.read));
    let report: Report | undefined;
    try {
      report = await reportOn(watcher, reach, answer);
    } catch (error) {
      const problem = problems.get(error) ?? (await problemOf(error, watcher.owner));
      problems.set(error, problem);
      await fail(watcher, problem);
      continue;
    }
    if (watcher.wasRefused) await noteAnswered(watcher.id);
    if (report) {
      const fired = await finish(watcher, report, true);
      if (fired) await runPrompt(fired);
    } else if (now >= watcher.expiresAt) await expire(watcher);
    else {
      const doubts = watcher.doubts && doubtsLeft(watcher, await answer());
      await changeDuty<Watcher>(watcher, (stored) => {
        const well = { ...stored, trouble: undefined, doubts };
        return { ...well, lastRun: { at: now, status: 'finished' }, nextAt: next(well, now), plannedAt: now };
      });
    }
  }
}

/** Those that are due, by their read, each with the others that wait on it. */
async function byRead(due: readonly Watcher[], owner: Owner): Promise<Watcher[][]> {
  const keys = new Set(due.map(readKey));
  const ids = new Set(due.map(({ id }) => id));
  const all = await database.duties.where({ ownerKey: ownerKey(owner) }).sortBy('createdAt');
  const waiting = all
    .filter((one) => one.kind === 'watcher')
    .filter(({ id, paused, owed }) => !owed && (!paused || ids.has(id)));
  return [...Map.groupBy(waiting, readKey)].flatMap(([key, sharing]) => (keys.has(key) ? [sharing] : []));
}

async function run(due: Watcher[], owner: Owner): Promise<void> {
  for (const watcher of due) await runPrompt(watcher);
  const groups = await byRead(
    due.filter(({ owed }) => !owed),
    owner,
  );
  if (groups.length === 0) return;
  let reach: UnattendedReach;
  try {
    reach = await reachUnattended(owner);
  } catch (error) {
    const problem = await problemOf(error, owner);
    if (needsSignIn(problem)) throw error;
    for (const watcher of groups.flat()) await fail(watcher, problem);
    return;
  }
  const queue = new PQueue({ concurrency: AT_ONCE });
  const looks = await Promise.allSettled(groups.map((sharing) => queue.add(() => look(sharing, reach))));
  const failed = looks.find((one) => one.status === 'rejected');
  if (failed) throw failed.reason;
}

export const watchers: DutyHandler<Watcher> = {
  next,
  run,
  async check({ read, until, expiresAt }, owner) {
    if (expiresAt <= Date.now()) throw new Failure('bad_input', 'Its expiry has passed. Give a later one.');
    const reach = await reachUnattended(owner);
    const { call, outcome } = await ask(reach, read);
    const { holds, doubts } = checkWatch(await reach.outlet.mask(until), call, outcome);
    return { doubts, trouble: undefined, ...(holds && { nextAt: Date.now() }) };
  },
};

/** "Tell me when it ends". What is read comes from the stored receipt, and a second press changes nothing. */
export async function watchUntilEnded(owner: Owner, conversationId: string, callId: string): Promise<void> {
  const [conversation, events] = await Promise.all([readConversation(conversationId), readEvents(conversationId)]);
  const step = events.findLast((event) => event.type === 'tool_step' && event.call.id === callId);
  const ends = step?.type === 'tool_step' && !conversation?.imported ? step.result.receipt?.ends : undefined;
  if (!ends) throw new Failure('refused', 'There is nothing here whose end could be watched.');
  const id = endWatcherId(conversationId, callId);
  if (await readDuty(id)) return;
  const now = Date.now();
  await saveDuty({
    kind: 'watcher',
    id,
    owner,
    ownerKey: ownerKey(owner),
    name: clip(ends.name, NAME_LENGTH),
    read: ends.kind === 'states' ? ends.read : { operationId: ends.effect.operation },
    until: 'it ends',
    ends,
    everySeconds: END_SECONDS,
    expiresAt: now + WATCH_HOURS * 3_600_000,
    createdAt: now,
    plannedAt: now,
    nextAt: now,
  });
}
