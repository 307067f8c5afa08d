import type { Conversation } from '../../../domain/conversation.ts';
import { type ConversationFile, FILE_FORMAT, FILE_FORMAT_VERSION } from '../../../domain/conversation-file.ts';
import type { ConversationEvent, EventOf } from '../../../domain/events.ts';
import { readEvents } from '../../../store/reads.ts';
import { type Entry, entriesOf } from '../thread/entries.ts';
import { duration } from '../thread/phrases.ts';
import { groupRuns } from '../thread/runs.ts';

/** A gateway's address can hold a credential, and what a provider wants back is of no use to a reader. */
function forExport(event: ConversationEvent): ConversationEvent {
  if (event.type === 'model_step') return { ...event, reply: { ...event.reply, carry: undefined } };
  if (event.type !== 'run_started') return event;
  const { settings } = event.run;
  const provider = { ...settings.provider, baseUrl: new URL(settings.provider.baseUrl).origin };
  return { ...event, run: { ...event.run, settings: { ...settings, provider } } };
}

export function toJson(title: string, events: readonly ConversationEvent[]): string {
  const file: ConversationFile = {
    format: FILE_FORMAT,
    formatVersion: FILE_FORMAT_VERSION,
    title,
    events: events.map(forExport),
  };
  return `${JSON.stringify(file, null, 1)}\n`;
}

/** Text that was not written as Markdown stays text in a viewer. */
function literal(text: string): string {
  return text.replace(/[\\`*_[\]<>#&]/g, '\\$&');
}

function stepLine({ result, durationMs }: EventOf<'tool_step'>): string {
  return `- ${literal(result.title)} (${result.status}, ${duration(durationMs)})`;
}

function blockOf(entry: Entry): string {
  switch (entry.kind) {
    case 'message':
      return `## You\n\n${literal(entry.message.text.trim()).replace(/^/gm, '> ')}\n\n## Copilot`;
    case 'work':
      return entry.items.flatMap((item) => (item.kind === 'step' ? stepLine(item.step) : [])).join('\n');
    case 'receipt':
      return stepLine(entry.step);
    // As in the panel, a reply loads no image and holds no HTML. Code is left as it is.
    case 'reply':
      return entry.text
        .trim()
        .replace(/(```[\s\S]*?```|`[^`\n]+`)|(?<=!)\[|<(?=[a-z])/gi, (found, code) => code ?? `\\${found}`);
    case 'published':
      return `*Published: ${literal(entry.step.result.publication?.title ?? '')}*`;
    case 'card':
      return '*Waiting for approval.*';
    case 'paused':
    case 'ending':
      return entry.problem ? `*${literal(entry.problem.message)}*` : '';
  }
}

export function toMarkdown(title: string, events: readonly ConversationEvent[]): string {
  const blocks = groupRuns(events).flatMap((run) => [
    ...entriesOf(run.events).map(blockOf),
    run.replaced ? '*An edit replaced this turn.*' : '',
  ]);
  return `${[`# ${literal(title)}`, ...blocks].filter(Boolean).join('\n\n')}\n`;
}

export async function download({ id, title }: Conversation, extension: 'md' | 'json'): Promise<void> {
  const text = (extension === 'md' ? toMarkdown : toJson)(title, await readEvents(id));
  const name =
    title
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-')
      .toLowerCase()
      .slice(0, 60) ?? 'conversation';
  const link = document.createElement('a');
  link.href = URL.createObjectURL(
    new Blob([text], { type: extension === 'md' ? 'text/markdown' : 'application/json' }),
  );
  link.download = `${name}.${extension}`;
  link.click();
  URL.revokeObjectURL(link.href);
}
