import type { Integrations } from '../../connections/integrations.ts';
import type { Disclosure } from '../../domain/effect.ts';
import type { ConversationEvent } from '../../domain/events.ts';
import { entriesIn } from '../../domain/json.ts';
import type { ToolCall } from '../../domain/model.ts';
import { readPolicy } from '../../settings/policy.ts';
import { readSettings } from '../../settings/settings.ts';

const WORDS_SHOWN = 8;
/** A shorter word turns up inside others by chance. */
const SHORTEST_HIDDEN = 6;
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const RUN = new RegExp(String.raw`([${UNSPACED}]+)|[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]+`, 'gv');
/** Too short to count one by one, but telling together, as in an IP address. */
const SHORT_NUMBERS = /(?<![\d.-])\d{1,3}(?:[.-]\d{1,3}){2,7}/g;

/** Words that every console's results hold, and that so tell nothing of this one. */
const COMMON = new Set(
  `about after also been before cannot could does each from have into more most only over should some than that their them
  then there these they this under used using were what when where which while will with without would your
  active code count created data date description done error errors failed failing failure false help info item items jobs
  latest limit list logs message name next none null open page query result results retry rows running runs search start
  started state status step success task tasks text time title total true type update updated value version`.split(
    /\s+/,
  ),
);

/** A script that has no spaces is compared two characters at a time. */
function* wordsOf(text: string): Generator<string> {
  yield* text.match(SHORT_NUMBERS) ?? [];
  for (const [run, unspaced] of text.normalize('NFKC').toLowerCase().matchAll(RUN)) {
    const characters = [...(unspaced ?? '')];
    for (let at = 1; at < characters.length; at++) yield `${characters[at - 1]}${characters[at]}`;
    const isId = /\d/.test(run) && /\D/.test(run);
    if (!unspaced && (run.length >= 4 || isId) && !COMMON.has(run)) yield run;
  }
}

function typedIn(event: ConversationEvent): string {
  // A sub-agent's message is its task, and the answer to a wait may be its report. A model wrote both.
  return event.type === 'message' && !event.agentId ? event.text : '';
}

function readIn(event: ConversationEvent, isTheirs: (call: ToolCall) => boolean): string {
  if (event.type === 'message') {
    const { open, memories = [] } = event.pointer;
    const noted = memories.flatMap(({ text, about }) => [text, about?.title, ...Object.values(about?.ids ?? {})]);
    return [...Object.values(open), ...noted].join(' ');
  }
  if (event.type !== 'tool_step' || event.call.traits?.isPrivate === false || isTheirs(event.call)) return '';
  // In JSON, the letter of an escaped line break would join the next word.
  return `${event.result.output} ${event.result.output.replace(/\\[nrt]/g, ' ')}`;
}

/** The text, and what it reads as backwards or once a usual encoding is taken off. */
function readingsOf(text: string): string[] {
  const fromBytes = (bytes: number[]): string => new TextDecoder().decode(Uint8Array.from(bytes));
  const fromHex = (digits: string): string =>
    fromBytes((digits.match(/[\da-f]{2}/gi) ?? []).map((pair) => Number.parseInt(pair, 16)));
  const fromBase64 = (run: string): string => {
    const whole = run.length % 4 === 1 ? run.slice(0, -1) : run;
    return fromBytes([...atob(whole.replaceAll('-', '+').replaceAll('_', '/'))].map((byte) => byte.charCodeAt(0)));
  };
  return [
    text,
    [...text].reverse().join(''),
    text.replace(/(?:%[\da-f]{2})+/gi, fromHex),
    ...(text.match(/[\da-f]{8,}/gi) ?? []).map(fromHex),
    ...(text.match(/[\w+/-]{8,}/g) ?? []).map(fromBase64),
  ];
}

/** The words of `sent` that the copilot read in these events, and that the person did not type. */
export function privateWordsIn(
  sent: string,
  events: readonly ConversationEvent[],
  isTheirs: (call: ToolCall) => boolean,
): string[] {
  const typed = new Set(wordsOf(events.map(typedIn).join(' ')));
  const read = new Set(wordsOf(events.map((event) => readIn(event, isTheirs)).join(' '))).difference(typed);
  const byStart = Map.groupBy(read, (word) => word.slice(0, SHORTEST_HIDDEN));
  const found = new Set<string>();
  for (const reading of readingsOf(sent)) {
    for (const word of wordsOf(reading)) if (read.has(word)) found.add(word);
    // A word may be spelt out, or run together with others.
    const joined = reading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
    for (let at = 0; at + SHORTEST_HIDDEN <= joined.length; at++) {
      const words = byStart.get(joined.slice(at, at + SHORTEST_HIDDEN)) ?? [];
      const word = words.find((one) => joined.startsWith(one, at));
      if (word) found.add(word);
    }
  }
  return [...found];
}

interface Recipient extends Pick<Disclosure, 'address' | 'name'> {
  /** Whether a call went to this recipient, which knows its own answers. */
  isTheirs?(call: ToolCall): boolean;
}

/** What a read would tell a server beyond the console, unless the person has allowed that server for good. */
export async function disclosureOf(
  request: unknown,
  { address, name, isTheirs = () => false }: Recipient,
  { history }: Integrations,
  callId: string,
): Promise<Disclosure | undefined> {
  const [{ serversAllowedData }, policy, events] = await Promise.all([readSettings(), readPolicy(), history()]);
  if (serversAllowedData.includes(address)) return undefined;
  // Only what the model had seen, so that the call is the same one when its card is answered.
  const end = events.findIndex(
    (one) => one.type === 'model_step' && one.reply.toolCalls.some(({ id }) => id === callId),
  );
  const texts = [...entriesIn(request)].flatMap(({ field, name: key, value }) => [
    // The outermost names are the tool's own.
    ...(field === key ? [] : [key]),
    ...(typeof value === 'object' ? [] : [String(value)]),
  ]);
  const words = privateWordsIn(texts.join('\n'), end < 0 ? events : events.slice(0, end), isTheirs);
  if (words.length === 0) return undefined;
  return { address, name, words: words.slice(0, WORDS_SHOWN), mayAllow: !('serversAllowedData' in policy.settings) };
}
