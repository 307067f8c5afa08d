import type { ConversationEvent } from '../../domain/events.ts';
import { normalAddress } from './address-rules.ts';

export const SEARCH_TOOL = 'search_web';
export const OPEN_TOOL = 'open_page';
/** Starts the line of a result that gives its address. */
export const SOURCE = 'Source: ';

function typedIn(message: string): string[] {
  const words = message.match(/[^\s<>"`“”]+/g) ?? [];
  return words.flatMap((word) => {
    const start = word.slice(Math.max(0, word.search(/https?:\/\//i))).replace(/^[(['‘*]+/, '');
    // What follows an address in a sentence may or may not be part of it.
    return Array.from({ length: 5 }, (_, cut) => start.slice(0, start.length - cut)).filter((one) =>
      /^[.,;:!?)\]'’*]*$/.test(start.slice(one.length)),
    );
  });
}

function addressesIn(event: ConversationEvent): string[] {
  // A sub-agent's message is its task, which a model wrote.
  if (event.type === 'message') return event.agentId ? [] : typedIn(event.text);
  if (event.type !== 'tool_step' || event.result.status !== 'done') return [];
  const sources = event.result.output
    .split('\n')
    .flatMap((line) => (line.startsWith(SOURCE) ? line.slice(SOURCE.length) : []));
  // A page's own address comes first. Any later such line is the page's text.
  if (event.call.name === OPEN_TOOL) return sources.slice(0, 1);
  return event.call.name === SEARCH_TOOL ? sources : [];
}

/** Whether the person typed exactly this address, a search returned it, or it has been opened before. */
export function wasGiven(url: URL, events: readonly ConversationEvent[]): boolean {
  return events.some((event) => addressesIn(event).some((address) => normalAddress(address)?.href === url.href));
}
