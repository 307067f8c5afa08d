import type { Conversation } from '../../../domain/conversation.ts';
import {
  type ConversationEvent,
  type ConversationFile,
  type EventOf,
  FILE_FORMAT,
  FILE_FORMAT_VERSION,
} from '../../../domain/events.ts';
import { OUTCOME_WORDS, outcomeOf } from '../../../domain/receipt.ts';
import type { Run } from '../../../domain/run.ts';
import { inMarkdown, type People, revealText, standInsIn } from '../../../domain/stand-ins.ts';
import { readEvents, readPeople } from '../../../store/reads.ts';
import { download } from '../../kit/download.ts';
import {
  citedSteps,
  handoverToMarkdown,
  milestoneToMarkdown,
  noteLine,
  standingToMarkdown,
  subAgentLine,
  waitToMarkdown,
} from '../../work/work-markdown.ts';
import { duration, type Entry, entriesOf, type WorkItem } from '../thread/entries.ts';
import { groupRuns } from '../thread/runs.ts';
import { inertMarkdown, literal } from './literal.ts';

/** A gateway's address can hold a credential. */
function withOriginOnly(run: Run): Run {
  const { settings } = run;
  if (!settings.provider) return run;
  const provider = { ...settings.provider, baseUrl: new URL(settings.provider.baseUrl).origin };
  return { ...run, settings: { ...settings, provider } };
}

/** What a provider wants back, or a read-back starts from, is of no use to a reader. */
function forExport(event: ConversationEvent): ConversationEvent {
  if (event.type === 'model_step') return { ...event, reply: { ...event.reply, carry: undefined } };
  if (event.type === 'write_accepted') return { ...event, write: { ...event.write, evidence: undefined } };
  if (event.type === 'message_queued')
    return { ...event, message: { ...event.message, run: withOriginOnly(event.message.run) } };
  return event.type === 'run_started' ? { ...event, run: withOriginOnly(event.run) } : event;
}

export function toJson(title: string, events: readonly ConversationEvent[], people: People = {}): string {
  const named = new Set(standInsIn([title, events]));
  const entries = Object.entries(people);
  // A name can hold the stand-in of its own address.
  for (const [standIn, value] of entries)
    if (named.has(standIn)) for (const inner of standInsIn(value)) named.add(inner);
  const file: ConversationFile = {
    format: FILE_FORMAT,
    formatVersion: FILE_FORMAT_VERSION,
    title,
    events: events.map(forExport),
    people: named.size > 0 ? Object.fromEntries(entries.filter(([standIn]) => named.has(standIn))) : undefined,
  };
  return `${JSON.stringify(file, null, 1)}\n`;
}

/** A step that evidence cites shows its number. */
function stepLine({ result, durationMs, seq }: EventOf<'tool_step'>, cited: ReadonlySet<number>): string {
  return `- ${cited.has(seq) ? `Step ${seq}: ` : ''}${literal(result.title)} (${result.status}, ${duration(durationMs)})`;
}

function receiptLine({ step, isUndo }: Extract<Entry, { kind: 'receipt' }>, cited: ReadonlySet<number>): string {
  const { result, seq } = step;
  const { sentence = result.title, detail } = result.receipt ?? {};
  const words = [
    cited.has(seq) && `Step ${seq}`,
    isUndo && 'Undo',
    OUTCOME_WORDS[outcomeOf(result)],
    literal(sentence),
  ];
  return `- ${words.filter(Boolean).join(': ')}${detail ? ` (${literal(detail.replace(/\s+/g, ' '))})` : ''}`;
}

function linesOf(item: WorkItem, cited: ReadonlySet<number>): string[] {
  if (item.kind === 'step') return [stepLine(item.step, cited)];
  if (item.kind === 'note') return [noteLine(item)];
  if (item.kind !== 'sub_agent') return [];
  return [subAgentLine(item), ...item.items.flatMap((inner) => linesOf(inner, cited)).map((line) => `  ${line}`)];
}

function blockOf(entry: Entry, events: readonly ConversationEvent[], cited: ReadonlySet<number>): string {
  switch (entry.kind) {
    case 'message':
      return `## You\n\n${literal(entry.message.text.trim()).replace(/^/gm, '> ')}\n\n## Copilot`;
    case 'work':
      return entry.items.flatMap((item) => linesOf(item, cited)).join('\n');
    case 'receipt':
      return receiptLine(entry, cited);
    case 'shortfall':
      return `**${entry.heading}.**`;
    case 'wait':
      return waitToMarkdown(entry);
    case 'milestone':
      return milestoneToMarkdown(entry.event, events);
    case 'reply':
      return inertMarkdown(entry.text);
    case 'published':
      // With no model, a diagnosis is the whole answer.
      if (entry.step.result.publication?.kind === 'diagnosis')
        return literal(entry.step.result.output).replace(/^/gm, '> ').replaceAll('\n', '\\\n');
      if (entry.step.result.publication?.kind === 'handover')
        return handoverToMarkdown(entry.step.result.publication, '###');
      return `*Published: ${literal(entry.step.result.publication?.title ?? '')}*`;
    case 'card':
      return '*Waiting for approval.*';
    case 'paused':
    case 'ending':
      return entry.problem ? `*${literal(entry.problem.message)}*` : '';
  }
}

export function toMarkdown(title: string, events: readonly ConversationEvent[]): string {
  const cited = citedSteps(events);
  const blocks = groupRuns(events).flatMap((run) => [
    ...entriesOf(run.events).map((entry) => blockOf(entry, events, cited)),
    run.replaced ? '*An edit replaced this turn.*' : '',
  ]);
  return `${[`# ${literal(title)}`, ...blocks, ...standingToMarkdown(events)].filter(Boolean).join('\n\n')}\n`;
}

export async function exportConversation({ id, title }: Conversation, extension: 'md' | 'json'): Promise<void> {
  const [events, people] = await Promise.all([readEvents(id), readPeople(id)]);
  const text =
    extension === 'md'
      ? revealText(toMarkdown(title, events), { people, quote: inMarkdown })
      : toJson(title, events, people);
  const name =
    title
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-')
      .toLowerCase()
      .slice(0, 60) ?? 'conversation';
  download(`${name}.${extension}`, text, extension === 'md' ? 'text/markdown' : 'application/json');
}
