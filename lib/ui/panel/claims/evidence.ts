import type { ConversationEvent } from '../../../domain/events.ts';
import type { Claim } from './find-claims.ts';

export interface Evidence {
  /** The step that returned it. Absent when it comes from a message or its pointer. */
  step?: { seq: number; title: string };
  /** The address of its screen. */
  url?: string;
}

/** The address of the screen for one of a pointer's open ids. */
export type ScreenOf = (name: string, open: Record<string, string>) => string | undefined;

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** Outputs are JSON or tables, whose escapes and line breaks a reply does not keep. */
const loosely = (text: string): string => text.replace(/(\\[nt]|\s)+/g, ' ').replaceAll('\\', '');

function testFor({ kind, text }: Claim): (source: string) => boolean {
  if (kind === 'quote') {
    const quote = loosely(text)
      .replace(/[.,…]{1,3}$/, '')
      .trim();
    return (source) => loosely(source).includes(quote);
  }
  // A count stands alone, not in a date, time, decimal or id. A hash may be cut short, but run-104 is not run-1042.
  const pattern =
    kind === 'count'
      ? new RegExp(`(?<![\\w./-]|\\d:)${text.replaceAll(',', '')}(?![\\w/-]|[.:]\\d)`)
      : new RegExp(
          `(?:(?<![a-z\\d])|(?<=\\\\[nt]))${escaped(text)}${/^[\da-f]{7,}$/.test(text) ? '' : '(?![a-z\\d])'}`,
          'i',
        );
  return (source) => pattern.test(source);
}

/** Gives a function that says what one event has to say for the claim. */
export function witness(claim: Claim, screenOf: ScreenOf): (event: ConversationEvent) => Evidence | undefined {
  const holds = testFor(claim);
  const isId = claim.kind === 'id';
  return (event) => {
    if (event.type === 'tool_step') {
      const { call, result, seq, agentId } = event;
      const url = result.links && Object.hasOwn(result.links, claim.text) ? result.links[claim.text] : undefined;
      // What the model put in a call counts only when the console accepted it.
      const isHeld =
        claim.kind !== 'name' && (holds(result.output) || (isId && result.status === 'done' && holds(call.arguments)));
      if (!url && !isHeld) return undefined;
      return { url, step: agentId ? undefined : { seq, title: result.title } };
    }
    if (event.type !== 'message' || claim.kind === 'count' || claim.kind === 'quote') return undefined;
    const { open, screen } = event.pointer;
    const name = Object.keys(open).find((key) => open[key] === claim.text);
    if (name) return { url: screenOf(name, open) };
    return isId && holds([event.text, screen, ...Object.values(open)].join(' ')) ? {} : undefined;
  };
}

/** The newest step and screen that `earlier` has for a claim. A count is looked for in the reply's own run alone. */
export function findEvidence(
  claim: Claim,
  earlier: readonly ConversationEvent[],
  screenOf: ScreenOf,
): Evidence | undefined {
  const runId = earlier.at(-1)?.runId;
  const events = claim.kind === 'count' ? earlier.filter((event) => event.runId === runId) : earlier;
  const ask = witness(claim, screenOf);
  const found = events.flatMap((event) => ask(event) ?? []);
  if (found.length === 0) return undefined;
  return { step: found.findLast(({ step }) => step)?.step, url: found.findLast(({ url }) => url)?.url };
}
