import type { JsonObject } from '../domain/json.ts';
import type { ModelRequest } from '../domain/model.ts';
import type { Draft } from './draft.ts';
import type { AssistantTurn, Turn } from './history.ts';
import { effortFor, type Quirks } from './quirks.ts';
import { argumentsText, parseJsonObject } from './text-calls.ts';
import { toUsage } from './usage.ts';
import { cutBy, type Outcome, type ReplyReader, type WireFormat } from './wire-format.ts';

type Block = {
  type?: string;
  id?: string;
  name?: string;
  input?: unknown;
  text?: string;
  thinking?: string;
  signature?: string;
};

const COUNTS = ['input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens', 'output_tokens'] as const;
type Counts = Record<(typeof COUNTS)[number], number>;

/** A server that answers in one piece sends the message itself. */
interface StreamEvent {
  type?: string;
  index?: number;
  message?: StreamEvent;
  content?: Block[];
  content_block?: Block;
  delta?: Block & { partial_json?: string; stop_reason?: string | null };
  stop_reason?: string | null;
  usage?: Partial<Counts> | null;
}

const isThought = ({ type }: Block): boolean => type === 'thinking' || type === 'redacted_thinking';

class MessagesReader implements ReplyReader {
  readonly #draft: Draft;
  readonly #blocks = new Map<number | undefined, { block: Block; json: string }>();
  readonly #counts = Object.fromEntries(COUNTS.map((name) => [name, 0])) as Counts;
  #stopReason = '';

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  get started(): boolean {
    return this.#draft.started;
  }

  get ended(): boolean {
    return this.#stopReason !== '';
  }

  read({ type, index, message, content, content_block: block, delta, stop_reason, usage }: StreamEvent): void {
    // Each count is a running total, and an event may give only some.
    for (const name of COUNTS) this.#counts[name] = (usage ?? message?.usage)?.[name] || this.#counts[name];
    for (const [at, whole] of (content ?? []).entries()) this.#start(at, whole);
    if (block) this.#start(index, block);
    if (type === 'content_block_delta' && delta) this.#extend(index, delta);
    this.#stopReason ||= delta?.stop_reason ?? stop_reason ?? '';
  }

  #start(index: number | undefined, block: Block): void {
    if (block.type === 'text' && this.#draft.text) this.#draft.addContent('\n\n');
    if (block.type === 'thinking' && this.#draft.reasoning) this.#draft.addReasoning('\n\n');
    this.#blocks.set(index, { block, json: '' });
    this.#show(block);
  }

  #extend(index: number | undefined, delta: NonNullable<StreamEvent['delta']>): void {
    const open = this.#blocks.get(index);
    if (!open) return;
    for (const field of ['text', 'thinking', 'signature'] as const)
      if (delta[field]) open.block[field] = (open.block[field] ?? '') + delta[field];
    open.json += delta.partial_json ?? '';
    this.#show(delta);
  }

  #show({ text, thinking }: Block): void {
    if (thinking) this.#draft.addReasoning(thinking);
    if (text) this.#draft.addContent(text);
  }

  outcome(): Outcome {
    const written = [...this.#blocks.values()];
    const blocks = written.map(({ block }) => block);
    const counts = this.#counts;
    // Here, `input_tokens` is only what the cache had no part in.
    const prompt_tokens = counts.input_tokens + counts.cache_read_input_tokens + counts.cache_creation_input_tokens;
    return {
      calls: written
        .filter(({ block }) => block.type === 'tool_use')
        .map(({ block: { id, name = '', input }, json }) => ({ id, name, arguments: json || argumentsText(input) })),
      cutBy: cutBy(this.#stopReason),
      usage: toUsage({ ...counts, prompt_tokens }),
      blocks: blocks.some(isThought) && this.#draft.calls.length === 0 ? blocks : undefined,
    };
  }
}

interface Message {
  role: 'user' | 'assistant';
  content: JsonObject[];
}

/** Thoughts go back unchanged, and in their places among the other blocks. An empty text is refused. */
function assistantBlocks({ text, calls, carry }: AssistantTurn, withThoughts: boolean): JsonObject[] {
  const uses = calls.map(({ id, name, arguments: given }) => ({
    type: 'tool_use',
    id,
    name,
    input: parseJsonObject(given),
  }));
  const blocks: JsonObject[] =
    withThoughts && carry?.blocks
      ? carry.blocks.map((block) => (block.type === 'tool_use' && uses.shift()) || block)
      : [{ type: 'text', text }, ...uses];
  return blocks.filter((block) => block.type !== 'text' || String(block.text).trim());
}

function toMessages(turns: Turn[], quirks: Quirks): Message[] {
  const firstValid = quirks.has('stale_thoughts')
    ? turns.length
    : turns.findLastIndex((turn) => turn.role === 'assistant' && turn.carry?.quirks.includes('stale_thoughts'));
  const messages: Message[] = [];
  const add = (role: Message['role'], content: JsonObject[]): void => {
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) messages.push({ role, content });
  };
  for (const [at, turn] of turns.entries()) {
    if (turn.role === 'user') add('user', [{ type: 'text', text: turn.text.trim() ? turn.text : '(empty)' }]);
    else {
      add('assistant', assistantBlocks(turn, at >= firstValid));
      add(
        'user',
        turn.calls.map(({ id, result }) => ({ type: 'tool_result', tool_use_id: id, content: result })),
      );
    }
  }
  return messages;
}

const withBreakpoint = (blocks: JsonObject[]): JsonObject[] =>
  blocks.map((block, at) => (at === blocks.length - 1 ? { ...block, cache_control: { type: 'ephemeral' } } : block));

/**
 * Of the four breakpoints allowed, two move: one to the end of this request, and one to the end of the request before,
 * since the cache is searched only 20 blocks back and a step with many calls adds more.
 */
function withMovingBreakpoints(messages: Message[]): Message[] {
  const ends = messages.filter(({ role }) => role === 'user').slice(-2);
  return messages.map((one) => (ends.includes(one) ? { ...one, content: withBreakpoint(one.content) } : one));
}

/** This API has no default. */
const OUTPUT_TOKENS = 16_384;
const LEAST_BUDGET = 1024;
const BUDGET_SHARES: Record<string, number> = { low: 0.125, medium: 0.25, high: 0.5 };

/** Newer models take an effort, and older ones a budget of tokens. */
function thinkingFor(
  { thinking, maxOutputTokens = OUTPUT_TOKENS }: ModelRequest,
  messages: Message[],
  quirks: Quirks,
): { thinking?: JsonObject; effort?: string } {
  const effort = effortFor(thinking, quirks);
  if (!effort) return {};
  if (effort === 'none') return { thinking: { type: 'disabled' } };
  if (!quirks.has('thinking_budget')) return { thinking: { type: 'adaptive', display: 'summarized' }, effort };
  // With a budget, a turn under way must have begun with a thought. One that code or another model began has none.
  const asked = messages.findLastIndex(({ role, content }) => role === 'user' && content[0]?.type === 'text');
  const opening = messages[asked + 1]?.content[0];
  if ((opening && !isThought(opening)) || maxOutputTokens <= LEAST_BUDGET) return {};
  const budget = Math.floor(maxOutputTokens * (BUDGET_SHARES[effort] ?? 0));
  return { thinking: { type: 'enabled', budget_tokens: Math.max(LEAST_BUDGET, budget) } };
}

/** Anthropic's own API: the only one of its two that caches prompts. */
export const messagesFormat: WireFormat = {
  api: 'messages',
  path: '/messages',
  body(request, turns, quirks) {
    const { instructions, tools, maxOutputTokens = OUTPUT_TOKENS, replySchema: schema } = request;
    const messages = toMessages(turns, quirks);
    const { thinking, effort } = thinkingFor(request, messages, quirks);
    const format = schema && !quirks.has('no_reply_schema') ? { type: 'json_schema', schema } : undefined;
    const declared = tools.map(({ name, description, parameters }) => ({
      name,
      description,
      input_schema: parameters,
    }));
    // Writing to the cache costs extra, and nothing follows a request for a summary.
    const isAlone = tools.length === 0 && messages.length === 1;
    return {
      stream: true,
      max_tokens: maxOutputTokens,
      thinking,
      output_config: effort || format ? { effort, format } : undefined,
      tools: tools.length > 0 ? withBreakpoint(declared) : undefined,
      system: instructions ? withBreakpoint([{ type: 'text', text: instructions }]) : undefined,
      messages: isAlone ? messages : withMovingBreakpoints(messages),
    };
  },
  reader: (draft) => new MessagesReader(draft),
};
