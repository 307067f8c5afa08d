import { brief } from '../catalog/words.ts';
import { actOf } from '../domain/card.ts';
import type { Conversation } from '../domain/conversation.ts';
import { describeSchedule, timeInWords } from '../domain/cron.ts';
import type { Subject } from '../domain/diagnosis.ts';
import { causeLineOf } from '../domain/diagnosis-wording.ts';
import type { ConversationEvent, EventOf } from '../domain/events.ts';
import { counted } from '../domain/files/file.ts';
import type { Handover, HandoverLine, HandoverSection } from '../domain/handover.ts';
import { type Owner, ownerKey } from '../domain/installation.ts';
import { outcomeOf } from '../domain/receipt.ts';
import type { Duty, Finding, Pause } from '../domain/shift.ts';
import { estimateTokens } from '../domain/tokens.ts';
import type { ToolResult } from '../domain/tool.ts';
import { readEventsSince, readRunsBefore } from '../store/reads.ts';
import { dutiesOf, findingsOf } from '../store/shift.ts';
import { conversationsOf } from '../store/writes/conversations.ts';
import { carryPeople } from '../store/writes/vault.ts';
import { describeWork, GATHER_SHIFT, OUTCOME_HEADINGS } from './handover.ts';
import { DEFAULT_SHIFT_MS } from './shift-start.ts';

const MAX_CONVERSATIONS = 300;
/** The most that a console is asked for. */
const MAX_FAILURES = 200;
const MAX_LINES = 50;
const LINE_LENGTH = 300;
const MODEL_TOKENS = 2500;
const ADDRESS_TOKENS = 500;
const PAUSES: Record<Pause, string> = {
  person: 'by hand',
  sign_in: 'until the next sign-in',
  sign_out: 'until the next sign-in',
  switched_off: 'while the copilot is off',
  policy: 'by a setting or policy',
};

interface Shift {
  owner: Owner;
  /** Where /handover was typed. */
  conversationId: string;
  /** Absent when the person gave no time. */
  since?: number;
  now: number;
}

interface ShiftPart {
  conversation: Conversation;
  /** Those of the shift. */
  events: ConversationEvent[];
}

const placeOf = ({ id, title }: Conversation): HandoverLine['conversation'] => ({ id, title: brief(title, 60) });
const stepsIn = ({ events }: ShiftPart): EventOf<'tool_step'>[] => events.filter((event) => event.type === 'tool_step');
const sentences = (...parts: (string | false | undefined)[]): string =>
  parts.flatMap((part) => part || []).reduce((text, part) => (text ? `${text.replace(/\.$/, '')}. ${part}` : part), '');

function section(heading: string, all: HandoverLine[], length = LINE_LENGTH): HandoverSection {
  const lines = all
    .toSorted((a, b) => (b.at ?? 0) - (a.at ?? 0))
    .slice(0, MAX_LINES)
    .map((line) => {
      const text = line.text.replace(/\s+/g, ' ').trim();
      return { ...line, text: text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text };
    });
  return { heading, total: all.length, lines };
}

/** Cards, questions and plans that have had no answer, however long ago they came. */
async function waitingIn(conversation: Conversation): Promise<HandoverLine[]> {
  const { id, status, eventCount, work } = conversation;
  if (status !== 'waiting' && (status !== 'paused' || work?.hasEnded)) return [];
  const open = new Map<string, HandoverLine>();
  for (const event of await readRunsBefore(id, eventCount, MAX_LINES)) {
    const note = (key: string, text: string) =>
      open.set(key, { text, at: event.at, conversation: placeOf(conversation) });
    if (event.type === 'card_raised') for (const item of event.card.items) note(item.callId, `Card: ${actOf(item)}`);
    if (event.type === 'wait_started' && event.wait.kind === 'question')
      note(event.callId, `Question: ${event.wait.question}`);
    if (event.type === 'wait_started' && event.wait.kind === 'plan')
      note(event.callId, `Plan: ${event.wait.steps.join('; ')}`);
    if (event.type === 'run_paused') note('pause', `Paused: ${event.problem.message}`);
    if (event.type === 'run_resumed' || event.type === 'run_ended') open.delete('pause');
    if (event.type === 'tool_step') open.delete(event.call.id);
  }
  return [...open.values()];
}

/** From the receipts, not from what a model said of them. */
function changeSections(records: ShiftPart[]): HandoverSection[] {
  const changes = records.flatMap((record) => {
    const { conversation, events } = record;
    const steps = stepsIn(record);
    const undos = new Set(events.flatMap((event) => (event.type === 'undo_requested' ? event.call.id : [])));
    const settled = steps.flatMap(({ call, result, at }) => {
      const { receipt, title, status } = result;
      if (!receipt && status !== 'unknown' && status !== 'rejected') return [];
      const outcome = outcomeOf(result);
      const text = sentences(
        undos.has(call.id) && 'Undo',
        receipt?.sentence ?? title,
        outcome !== 'done' && receipt?.detail,
      );
      return { outcome, text, at };
    });
    const inFlight = events
      .filter((event) => event.type === 'write_sent')
      .filter(({ callId }) => !steps.some(({ call }) => call.id === callId))
      .map(({ title, at }) => ({ outcome: 'unknown', text: `${title}. It has no receipt yet`, at }));
    return [...settled, ...inFlight].map((change) => ({ ...change, conversation: placeOf(conversation) }));
  });
  const headings = [...OUTCOME_HEADINGS, ['failed', 'Failed to be made'], ['rejected', 'Rejected, and not sent']];
  return headings.map(([wanted, heading = '']) =>
    section(
      heading,
      changes.flatMap(({ outcome, ...line }) => (outcome === wanted ? line : [])),
    ),
  );
}

function failureLines(failures: Subject[]): HandoverLine[] {
  return failures.map(({ noun, name, ids, state, url, at }) => {
    const others = Object.values(ids).filter((id) => !name.includes(id));
    const text = `${noun.charAt(0).toUpperCase()}${noun.slice(1)} ${name}${others.length > 0 ? ` (${others.join(', ')})` : ''}${state ? `: ${state}` : ''}`;
    return { text, url, at: at ? Date.parse(at) : undefined };
  });
}

/** The last diagnosis of each thing that had something wrong with it. */
function diagnosedLines(records: ShiftPart[]): HandoverLine[] {
  const found = records.flatMap((record) =>
    stepsIn(record).flatMap(({ result: { publication }, at }) =>
      publication?.kind === 'diagnosis' ? { ...publication, at, conversation: placeOf(record.conversation) } : [],
    ),
  );
  found.sort((a, b) => a.at - b.at);
  const last = new Map(found.map((one) => [JSON.stringify((one.diagnosis.run ?? one.diagnosis.definition)?.ids), one]));
  return [...last.values()].flatMap(({ title, diagnosis: { verdict, cause, isGuess, step, run }, at, conversation }) =>
    verdict === 'failed' || verdict === 'stuck'
      ? { text: sentences(title, causeLineOf({ cause, isGuess })), url: (step ?? run)?.url, at, conversation }
      : [],
  );
}

/** What the last check of the console's health found. */
function healthLines(records: ShiftPart[]): HandoverLine[] {
  const checks = records
    .flatMap(stepsIn)
    .flatMap(({ result: { publication }, at }) => (publication?.kind === 'health' ? { ...publication, at } : []));
  const last = checks.sort((a, b) => a.at - b.at).at(-1);
  return (last?.health.problems ?? []).flatMap(({ name, facts }) =>
    facts.map(({ text, url }) => ({ text: `${name}: ${text}`, url, at: last?.at })),
  );
}

function findingLine({ title, detail, read, url, at }: Finding): HandoverLine {
  return { text: sentences(read ? title : `Unread: ${title}`, detail), url, at };
}

function dutyLine(duty: Duty, now: number): HandoverLine {
  const { name, paused, nextAt, lastRun } = duty;
  const what =
    duty.kind === 'question'
      ? [
          `Schedule “${name}”: ${describeSchedule(duty.cron, now).words}`,
          !paused && nextAt !== undefined && `Next ${timeInWords(nextAt, now)}`,
        ]
      : duty.kind === 'watcher'
        ? [`Watcher “${name}”, until ${duty.until}`, `Expires ${timeInWords(duty.expiresAt, now)}`]
        : ['New failures are investigated'];
  const trouble = lastRun?.problem && `Last time: ${lastRun.problem.message}`;
  return { text: sentences(...what, paused && `Paused ${PAUSES[paused]}`, trouble) };
}

function workLines({ conversation }: ShiftPart): HandoverLine[] {
  const { work } = conversation;
  if (!work) return [];
  const goal = work.goal?.status === 'complete' ? undefined : work.goal;
  const plan = work.plan?.some(({ done }) => !done) ? work.plan : undefined;
  const text = describeWork({ ...work, goal, plan, planning: false });
  return text ? [{ text, conversation: placeOf(conversation) }] : [];
}

/** Each conversation's last answer, unless that was itself a handover. */
function answerLines({ conversation, events }: ShiftPart): HandoverLine[] {
  const handovers = new Set(
    events.flatMap((event) =>
      event.type === 'step_requested' && event.call.name === GATHER_SHIFT.name ? event.runId : [],
    ),
  );
  const own = events.filter(({ runId, agentId }) => !agentId && !handovers.has(runId));
  const answer = own.findLast((event) => event.type === 'model_step' && event.reply.toolCalls.length === 0);
  const last = own.at(-1);
  const stop = last?.type === 'run_ended' && last.problem && `Ended with: ${last.problem.message}`;
  const text = sentences(stop, answer?.type === 'model_step' && answer.reply.text);
  return text ? [{ text, at: last?.at, conversation: placeOf(conversation) }] : [];
}

/** The sections take a line each in turn, so that a long one crowds out no other. */
function forModel({ title, notes, sections }: Handover, now: number): string {
  const listed = sections.map(() => [] as string[]);
  let room = MODEL_TOKENS;
  for (let turn = 0; turn < MAX_LINES; turn++) {
    for (const [index, { lines }] of sections.entries()) {
      const { text, at, conversation } = lines[turn] ?? {};
      if (!text || listed[index]?.length !== turn) continue;
      const line = `- ${at ? `${timeInWords(at, now)}: ` : ''}${text}${conversation ? ` [in “${conversation.title}”]` : ''}`;
      if (estimateTokens(line) > room) continue;
      room -= estimateTokens(line);
      listed[index]?.push(line);
    }
  }
  const blocks = sections.map(({ heading, total }, index) => {
    const lines = listed[index] ?? [];
    const rest = total > lines.length ? [`…and ${total - lines.length} more, left out here.`] : [];
    return [`${heading} (${total}):`, ...lines, ...rest].join('\n');
  });
  return [[`${title}.`, ...notes].join(' '), ...blocks].join('\n\n');
}

function withAddresses(text: string, links: Record<string, string>): string {
  let room = ADDRESS_TOKENS;
  const lines = Object.entries(links).flatMap(([id, url]) => {
    room -= estimateTokens(`${id} ${url}`);
    return room < 0 ? [] : `${id} ${url}`;
  });
  return lines.length > 0 ? `${text}\n\nAddresses:\n${lines.join('\n')}` : text;
}

/** `listFailures` gives the runs that the console has as failed, or why it cannot. */
export async function gatherHandover(
  { owner, conversationId, since: given, now }: Shift,
  listFailures: (since: number) => Promise<Subject[] | string>,
): Promise<Pick<ToolResult, 'output' | 'links' | 'publication'>> {
  const since = given ?? now - DEFAULT_SHIFT_MS;
  const people = new Map([[owner.installationId, owner.person]]);
  const isOwn = (row: { ownerKey: string }): boolean => row.ownerKey === ownerKey(owner);
  const [stored, duties, findings, failures] = await Promise.all([
    conversationsOf(owner.installationId, owner.person),
    dutiesOf(people),
    findingsOf(people),
    listFailures(since),
  ]);
  const kept = stored.filter(({ imported }) => !imported).sort((a, b) => b.updatedAt - a.updatedAt);
  const active = kept.filter(({ updatedAt }) => updatedAt >= since);
  // A schedule that runs every minute must not push out the person's own conversations.
  const own = active.filter(isOwn).sort((a, b) => Number(isRoutine(a)) - Number(isRoutine(b)));
  const records = await Promise.all(
    own.slice(0, MAX_CONVERSATIONS).map(async (conversation) => {
      const isWhole = given === undefined && conversation.id === conversationId;
      return { conversation, events: await readEventsSince(conversation.id, isWhole ? 0 : since) };
    }),
  );
  const waiting = await Promise.all(kept.filter(isOwn).map(waitingIn));
  const live = duties.filter(
    (duty) => isOwn(duty) && duty.nextAt !== undefined && !(duty.kind === 'watcher' && duty.owed),
  );
  const news = findings.filter((finding) => isOwn(finding) && (finding.at >= since || !finding.read));
  const isListed = typeof failures !== 'string';
  const changes = changeSections(records);

  const sections = [
    section('Waiting for an answer', waiting.flat()),
    ...(changes.some(({ total }) => total > 0)
      ? changes.filter(({ total }) => total > 0)
      : [section('Changes made', [])]),
    ...(isListed ? [section('Failed, as the console has it now', failureLines(failures))] : []),
    section('Diagnosed', [...diagnosedLines(records), ...healthLines(records)]),
    section('Notices', news.map(findingLine)),
    section('Open goals and plans', records.flatMap(workLines), 3 * LINE_LENGTH),
    section(
      'Watchers and schedules',
      live.map((duty) => dutyLine(duty, now)),
    ),
    section('Last answers', records.flatMap(answerLines)),
  ];
  const notes = [
    given === undefined && 'No time was given, so this covers the last 12 hours and all of this conversation.',
    own.length > records.length && `Left out: ${counted(own.length - records.length, 'older conversation')}.`,
    active.length > own.length && `Left out: ${counted(active.length - own.length, 'conversation')} in other projects.`,
    !isListed && `Failures were not checked. ${failures}`,
    isListed && failures.length >= MAX_FAILURES && `Only the newest ${MAX_FAILURES} failures were counted.`,
  ].filter((note) => typeof note === 'string');
  const handover: Handover = { kind: 'handover', title: `The shift since ${timeInWords(since, now)}`, notes, sections };

  const text = forModel(handover, now);
  const addresses = [
    ...(isListed ? failures : []).flatMap(({ ids, url }) => (url ? [[Object.values(ids).at(-1) ?? '', url]] : [])),
    ...records
      .flatMap((record) => stepsIn(record).reverse())
      .flatMap(({ result }) => Object.entries(result.links ?? {})),
  ];
  const said = records.find(({ conversation }) => conversation.id === conversationId);
  const here = Object.assign({}, ...(said ? stepsIn(said) : []).map(({ result }) => result.links));
  const links = Object.fromEntries(
    addresses.filter(([id = '']) => text.includes(id) || id in here).slice(0, 2 * MAX_LINES),
  );
  await carryPeople(
    handover,
    kept.filter(isOwn).map(({ id }) => id),
    conversationId,
  );
  return { output: withAddresses(text, links), links, publication: handover };
}

function isRoutine({ dutyId, isAttended }: Conversation): boolean {
  return dutyId !== undefined && !isAttended;
}
