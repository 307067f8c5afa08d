import escapeRegExp from 'escape-string-regexp';
import type { ConversationEvent } from '../../../domain/events.ts';

/**
 * Something in a reply that a step may bear out. Only an `id` is suspect when none does: a `name` may be an ordinary
 * word, a `count` may have been worked out, and a `quote` may be a suggestion.
 */
export interface Claim {
  kind: 'id' | 'name' | 'count' | 'quote';
  text: string;
}

const MIN_QUOTE = 12;
const MAX_WORD = 200;
const WORD = /[\p{L}\p{N}](?:[\p{L}\p{N}_]|[-+:.,@](?=[\p{L}\p{N}]))*/gu;
const QUOTE = /(?<=(?:^|[\s(:])["“])[^"“”\n]{12,400}(?=["”])/u;
const QUOTE_OR_WORD = new RegExp(`${QUOTE.source}|${WORD.source}`, 'gu');
const ID_SHAPES = [
  /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i,
  /^(?=.*\d.*\d)(?=.*[a-f])[\da-f]{7,}$/,
  // A prefix and a serial: run-1042, INV-20417, sess_8f3a, manual__2026-01-01T00:00:00.
  /^[a-z][a-z_-]*[_-](?=[a-z\d]*\d[a-z]*\d)[a-z\d]{3}[\w+:.-]*$/i,
];
const STANDARD = /^(iso|rfc|sha|aes|utf|rsa|https?|cve|pep|ieee|top|mid|pre|post|x86|gpt)[_-]/i;
const COUNT = /^(\d{1,3}(,\d{3})+|\d+)$/;
const NOT_COUNTED = /^ ?(%|(ms|s|h|am|pm|utc|(milli)?seconds?|min(ute)?s?|hours?|days?|weeks?|[kmgt]i?b)\b)/i;

export function looksLikeId(word: string): boolean {
  return word.length <= MAX_WORD && !STANDARD.test(word) && ID_SHAPES.some((shape) => shape.test(word));
}

function kindOf(found: string, after: string, isAlone: boolean): Claim['kind'] | undefined {
  if (found.includes(' ')) return 'quote';
  if (looksLikeId(found)) return 'id';
  if (COUNT.test(found)) return (isAlone || /^ \p{L}/u.test(after)) && !NOT_COUNTED.test(after) ? 'count' : undefined;
  return isAlone || /\w[_-]\w/.test(found) ? 'name' : undefined;
}

/** Prose as plain text and claims, in order. Without `quotes`, the words inside quotation marks stand alone. */
export function claimsInProse(text: string, quotes = true): (string | Claim)[] {
  const parts: (string | Claim)[] = [];
  let end = 0;
  for (const { 0: found, index } of text.matchAll(quotes ? QUOTE_OR_WORD : WORD)) {
    const next = index + found.length;
    const kind = kindOf(found, text.slice(next, next + 16), found.length === text.length);
    if (!kind) continue;
    parts.push(text.slice(end, index), { kind, text: found });
    end = next;
  }
  return [...parts, text.slice(end)].filter(Boolean);
}

export function claimInCode(text: string): Claim {
  if (looksLikeId(text)) return { kind: 'id', text };
  return { kind: text.length >= MIN_QUOTE && /\s/.test(text) ? 'quote' : 'name', text };
}

export interface Evidence {
  /** The step that returned it. Absent when it comes from a message or its pointer. */
  step?: { seq: number; title: string };
  /** The address of its screen. */
  url?: string;
}

/** The address of the screen for one of a pointer's open ids. */
export type ScreenOf = (name: string, open: Record<string, string>) => string | undefined;

/** Outputs are JSON or tables, whose escapes and line breaks a reply does not keep. */
const loosely = (text: string): string => text.replace(/(\\[nt]|\s)+/g, ' ').replaceAll('\\', '');

const percentDecoded = (text: string): string =>
  text.replace(/%([2-7][\da-f])/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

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
          `(?:(?<![a-z\\d])|(?<=\\\\[nt]))${escapeRegExp(text)}${/^[\da-f]{7,}$/.test(text) ? '' : '(?![a-z\\d])'}`,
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
      // What the model put in a call counts only when the console accepted it. Any other step merely repeats it.
      const isOwnWord = holds(call.arguments) || holds(percentDecoded(call.arguments));
      if (isOwnWord && (result.status !== 'done' || call.traits?.isEvidence === false)) return undefined;
      const isHeld = claim.kind !== 'name' && (holds(result.output) || (isId && isOwnWord));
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
