import { currentZone, describeSchedule, movedTime, nextTime } from '../../domain/cron.ts';
import { isOutage, needsSignIn, type Problem, toProblem } from '../../domain/failure.ts';
import type { Question } from '../../domain/shift.ts';
import { unfinishedRunOf } from '../../store/shift.ts';
import { changeDuty, forgetOldRuns, raiseFinding, remindOf } from '../../store/writes/shift.ts';
import type { ConsoleTab } from '../console-tab.ts';
import type { DutyHandler } from './handler.ts';
import { consoleOrPause } from './reach.ts';
import { resumeUnattended, startUnattended } from './unattended.ts';

const STRETCHES_KEPT = 20;
/** After sleep, the network or a VPN may take a while to come back. */
const OUTAGE_PATIENCE_MS = 5 * 60_000;
const REMIND_AFTER_MS = 12 * 3_600_000;

type Stretches = NonNullable<Question['spent']>;

function unspent({ cron, spent = [] }: Question, candidate: number | undefined): number | undefined {
  let time = candidate;
  for (const [from, to] of spent) if (time !== undefined && from <= time && time <= to) time = nextTime(cron, to);
  return time;
}

function spending({ cron, spent = [] }: Question, time: number): Stretches {
  const before = spent.find(([, to]) => to < time && nextTime(cron, to) === time);
  const stretches: Stretches = [...spent.filter((one) => one !== before), [before?.[0] ?? time, time]];
  const [first, second, ...rest] = stretches.sort(([a], [b]) => a - b);
  return first && second && stretches.length > STRETCHES_KEPT ? [[first[0], second[1]], ...rest] : stretches;
}

/** A question that keeps failing to start for one cause has one finding, which counts. */
async function reportFailure(question: Question, problem: Problem): Promise<void> {
  const { id, name, owner, lastRun } = question;
  const at = Date.now();
  const isRepeat = !lastRun?.conversationId && lastRun?.problem?.cause === problem.cause;
  const finding = { id: `not-run:${id}`, owner, dutyId: id, event: 'stopped' as const };
  if (isRepeat) await remindOf(finding.id, at - REMIND_AFTER_MS);
  else await raiseFinding({ ...finding, title: `${name}: Could not run`, detail: problem.message });
  await changeDuty<Question>(question, () => ({ lastRun: { at, status: 'failed', problem } }));
}

async function ask(question: Question, conversationId: string, consoleTab: ConsoleTab): Promise<void> {
  const { id, prompt, firstStep, tokenLimit, place } = question;
  const previous = await unfinishedRunOf(question);
  if (previous) {
    if (previous.status === 'waiting') await remindOf(previous.id, Date.now() - REMIND_AFTER_MS);
    return resumeUnattended([id]);
  }
  await forgetOldRuns(id);
  const step = firstStep && { name: firstStep };
  await startUnattended({ conversationId, duty: question, prompt, step, tokenLimit, place }, consoleTab);
}

async function runOne(question: Question, reaching: Promise<ConsoleTab>): Promise<void> {
  const { open } = question;
  if (!open) return;
  try {
    await ask(question, open.conversationId, await reaching);
  } catch (error) {
    const problem = toProblem(error);
    if (needsSignIn(problem) || problem.cause === 'turned_off' || problem.cause === 'turned_off_by_policy') throw error;
    const { failingSince = Date.now() } = open;
    if (isOutage(problem) && open.time && Date.now() - failingSince < OUTAGE_PATIENCE_MS) {
      await changeDuty<Question>(question, (stored) => stored.open && { open: { ...stored.open, failingSince } });
      throw error;
    }
    await reportFailure(question, problem);
  }
  await changeDuty<Question>(question, (stored) =>
    stored.open?.conversationId === open.conversationId ? { open: undefined } : undefined,
  );
}

export const questions: DutyHandler<Question> = {
  next: (question, now) => unspent(question, nextTime(question.cron, now)),
  claim: (question, time) => ({
    // One that has yet to start stands for this time too.
    open: question.open ?? { conversationId: crypto.randomUUID(), time },
    ...(time && { spent: spending(question, time) }),
  }),
  adjust(question, now) {
    const { cron, nextAt, zone } = question;
    if (zone === currentZone()) return undefined;
    if (!zone || !nextAt) return { zone: currentZone() };
    const here = (time: number): number => movedTime(cron, time, zone, Infinity) ?? time;
    const spent = question.spent?.map(([from, to]): Stretches[number] => [here(from), here(to)]);
    return { zone: currentZone(), spent, nextAt: unspent({ ...question, spent }, movedTime(cron, nextAt, zone, now)) };
  },
  async check({ cron }) {
    return { zone: describeSchedule(cron, Date.now()).zone };
  },
  async run(due, owner) {
    const reaching = consoleOrPause(owner);
    await reaching.catch(() => undefined);
    const failed = (await Promise.allSettled(due.map((one) => runOne(one, reaching)))).find((one) => 'reason' in one);
    if (failed) throw failed.reason;
  },
};
