import { timeInWords } from '../../domain/cron.ts';
import type { Diagnosis } from '../../domain/diagnosis.ts';
import type { ConversationEvent } from '../../domain/events.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import { MEMORIES_HEADING, memoryLine, type Sighting } from '../../domain/memory.ts';
import { OUTCOME_WORDS, outcomeOf } from '../../domain/receipt.ts';
import type { ToolResult } from '../../domain/tool.ts';
import { readEvents } from '../../store/reads.ts';
import { conversationsOf } from '../../store/writes/conversations.ts';
import { carryPeople } from '../../store/writes/vault.ts';
import type { Member } from '../team.ts';
import { recallMemories } from './recall.ts';

const MAX_CONVERSATIONS = 20;
const MAX_SIGHTINGS = 3;
const MAX_CHANGES = 4;
const SENTENCE_LENGTH = 160;
/** What tells one cause from another, such as a column or a host. */
const CODE_WORD = /[\p{L}\p{N}]{1,60}(?:[_.-][\p{L}\p{N}]{1,60}){1,6}/gu;

const runKey = ({ run, definition }: Diagnosis): string => JSON.stringify((run ?? definition)?.ids);

/** Each run that had this cause, with the writes that followed until the conversation turned to another cause. */
function sightingsIn(events: readonly ConversationEvent[], now: Diagnosis): Sighting[] {
  const byRun = new Map<string, Sighting>();
  let open: Sighting | undefined;
  for (const event of events) {
    if (event.type !== 'tool_step') continue;
    const { call, result, at, conversationId } = event;
    const then = result.publication?.kind === 'diagnosis' ? result.publication.diagnosis : undefined;
    if (then?.signature === now.signature) {
      const { name = '', url } = then.run ?? then.definition ?? {};
      const isSameRun = runKey(then) === runKey(now);
      open = byRun.get(runKey(then)) ?? { conversationId, at, name, url, isSameRun, changes: [], changeCount: 0 };
      byRun.set(runKey(then), open);
    } else if (then?.signature) open = undefined;
    else if (open && call.traits?.isEvidence && (result.receipt || result.status === 'unknown')) {
      const sentence = (result.receipt?.sentence ?? result.title).slice(0, SENTENCE_LENGTH).toWellFormed();
      if (open.changeCount++ < MAX_CHANGES) open.changes.push({ sentence, outcome: outcomeOf(result) });
    }
  }
  return [...byRun.values()];
}

function sightingLine({ at, name, isSameRun, changes, changeCount }: Sighting, now: number): string {
  const done = changes.map(({ sentence, outcome }) => `${sentence} (${OUTCOME_WORDS[outcome].toLowerCase()})`);
  if (changeCount > changes.length) done.push(`${changeCount - changes.length} more`);
  const then = done.length > 0 ? `Then: ${done.join('; ')}.` : 'The copilot changed nothing then.';
  return `${timeInWords(at, now)}, in ${isSameRun ? 'this same run' : name}. ${then}`;
}

function memoriesAbout(
  owner: Owner,
  { definition, run, step, cause, signature }: Diagnosis,
): ReturnType<typeof recallMemories> {
  const names = [definition?.name, run?.name, step?.name, ...(cause[0]?.text.match(CODE_WORD) ?? [])];
  const open = { ...definition?.ids, ...run?.ids, ...step?.ids };
  return recallMemories(owner, { question: '', open, names: names.filter((name) => name !== undefined), signature });
}

/** Adds to a diagnosis when its cause was seen before, what was done then, and the memories about it. */
export async function withEarlier(result: ToolResult, owner: Owner, member: Member | undefined): Promise<ToolResult> {
  const { publication } = result;
  const message = member?.journal.transcript.lastMessage;
  if (publication?.kind !== 'diagnosis' || !message) return result;
  const { diagnosis } = publication;
  const [stored, memories] = await Promise.all([
    diagnosis.signature ? conversationsOf(owner.installationId, owner.person) : [],
    memoriesAbout(owner, diagnosis),
  ]);
  const ids = stored
    .filter((one) => one.ownerKey === ownerKey(owner) && one.signatures?.includes(diagnosis.signature))
    .sort((a, b) => b.updatedAt - a.updatedAt)
    .map(({ id }) => id);
  const read = ids.slice(0, MAX_CONVERSATIONS);
  const found = (await Promise.all(read.map((id) => readEvents(id))))
    .flatMap((events) => sightingsIn(events, diagnosis))
    // Looking at one run twice is no history, unless something was done in between.
    .filter(({ isSameRun, changeCount }) => !isSameRun || changeCount > 0)
    .sort((a, b) => Number(b.changeCount > 0) - Number(a.changeCount > 0) || b.at - a.at);
  // One run may have been looked at in several conversations. Each in which something was done has its own story.
  const all = found.filter(
    (one, at) => one.changeCount > 0 || found.findIndex(({ name, url }) => name === one.name && url === one.url) === at,
  );
  if (all.length === 0 && memories.length === 0) return result;

  const sightings = all.slice(0, MAX_SIGHTINGS);
  const more = all.length - sightings.length + ids.length - read.length;
  await carryPeople(sightings, read, message.conversationId);
  const sent = new Set(message.pointer.memories?.map(memoryLine));
  const unsent = memories.map(memoryLine).filter((line) => !sent.has(line));
  const [first] = sightings;
  const others = sightings.length + more - 1;
  const lines = [
    result.output,
    ...(first
      ? [`Seen before: ${sightingLine(first, message.at)}${others > 0 ? ` Other times: ${others}.` : ''}`]
      : []),
    ...(unsent.length > 0 ? [MEMORIES_HEADING, ...unsent] : []),
  ];
  return {
    ...result,
    output: lines.join('\n'),
    publication: { ...publication, earlier: { sightings, more, memories } },
  };
}
