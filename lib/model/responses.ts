import type { JsonObject } from '../domain/json.ts';
import type { Draft } from './draft.ts';
import type { AssistantTurn, Turn } from './history.ts';
import { effortFor, type Quirks } from './quirks.ts';
import { errorInStream } from './stream.ts';
import { argumentsText } from './text-calls.ts';
import { toUsage, type WireUsage } from './usage.ts';
import { cutBy, type Outcome, type ReplyReader, type WireFormat } from './wire-format.ts';

type Item = {
  type?: string;
  call_id?: string;
  name?: string;
  arguments?: unknown;
  encrypted_content?: string | null;
  content?: { text?: string; refusal?: string }[] | null;
};

interface WireResponse {
  status?: string;
  output?: Item[] | null;
  usage?: WireUsage | null;
  error?: unknown;
  incomplete_details?: { reason?: string } | null;
}

/** A server that answers in one piece sends the response itself. */
interface StreamEvent extends WireResponse {
  type?: string;
  object?: string;
  delta?: string;
  item?: Item;
  response?: WireResponse;
}

/** With `store: false` the server has kept nothing that an id alone could refer to. */
const standsAlone = (item: Item): boolean =>
  item.type !== 'reasoning' || Boolean(item.encrypted_content || item.content?.length);

class ResponsesReader implements ReplyReader {
  readonly #draft: Draft;
  #items: Item[] = [];
  #response?: WireResponse;
  #textStreamed = false;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  /** Reasoning does not count: there are long pauses between its summaries. */
  get started(): boolean {
    return this.#textStreamed;
  }

  get ended(): boolean {
    return this.#response !== undefined;
  }

  read(event: StreamEvent): void {
    switch (event.type ?? event.object) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        this.#textStreamed = true;
        this.#draft.addContent(event.delta ?? '');
        break;
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        this.#draft.addReasoning(event.delta ?? '');
        break;
      case 'response.reasoning_summary_part.done':
        this.#draft.addReasoning('\n\n');
        break;
      case 'response.output_item.done':
        if (event.item) this.#items.push(event.item);
        if (event.item?.type === 'message' && this.#textStreamed) this.#draft.addContent('\n\n');
        break;
      case 'response.failed':
        throw errorInStream(event.response?.error ?? 'It gave no reason.');
      case 'response.completed':
      case 'response.incomplete':
      case 'response':
        this.#end(event.response ?? event);
    }
  }

  #end(response: WireResponse): void {
    this.#response = response;
    if (response.output?.length) this.#items = response.output;
    if (this.#textStreamed) return;
    const parts = this.#items.flatMap((item) => (item.type === 'message' && item.content) || []);
    this.#draft.addContent(parts.map(({ text, refusal }) => text ?? refusal).join('\n\n'));
  }

  outcome(): Outcome {
    const { status, incomplete_details: incomplete, usage } = this.#response ?? {};
    const replayable = this.#items.length > 0 && this.#items.every(standsAlone) && this.#draft.calls.length === 0;
    return {
      calls: this.#items
        .filter(({ type }) => type === 'function_call')
        .map((item) => ({ id: item.call_id, name: item.name ?? '', arguments: argumentsText(item.arguments) })),
      cutBy: status === 'incomplete' ? (cutBy(incomplete?.reason) ?? 'length') : cutBy(status),
      usage: toUsage(usage),
      items: replayable ? this.#items : undefined,
    };
  }
}

/** Reasoning is valid only among the items that it came with, so those go back in their order. */
function assistantItems({ text, calls, carry }: AssistantTurn, quirks: Quirks): JsonObject[] {
  const callItems = calls.map((call) => ({
    type: 'function_call',
    call_id: call.id,
    name: call.name,
    arguments: call.arguments,
  }));
  if (!carry?.items || quirks.has('no_reasoning_sent_back')) {
    return [...(text ? [{ role: 'assistant', content: text }] : []), ...callItems];
  }
  return carry.items.map((item) => (item.type === 'function_call' ? { ...item, ...callItems.shift() } : item));
}

function toItems(turn: Turn, quirks: Quirks): JsonObject[] {
  if (turn.role === 'user') return [{ role: 'user', content: turn.text }];
  const results = turn.calls.map(({ id, result }) => ({ type: 'function_call_output', call_id: id, output: result }));
  return [...assistantItems(turn, quirks), ...results];
}

export const responsesFormat: WireFormat = {
  api: 'responses',
  path: '/responses',
  body({ instructions, tools, maxOutputTokens, thinking, replySchema }, turns, quirks) {
    const effort = effortFor(thinking, quirks);
    const summary = effort === 'none' || quirks.has('no_reasoning_summary') ? undefined : 'auto';
    return {
      stream: true,
      store: false,
      include: quirks.has('no_reasoning_sent_back') ? undefined : ['reasoning.encrypted_content'],
      max_output_tokens: maxOutputTokens,
      reasoning: effort && { effort, summary },
      text:
        replySchema && !quirks.has('no_reply_schema')
          ? { format: { type: 'json_schema', name: 'reply', schema: replySchema, strict: false } }
          : undefined,
      // Strict is the default here, and would make every optional argument required.
      tools:
        tools.length > 0
          ? tools.map(({ name, description, parameters }) => ({
              type: 'function',
              name,
              description,
              parameters,
              strict: false,
            }))
          : undefined,
      instructions,
      input: turns.flatMap((turn) => toItems(turn, quirks)),
    };
  },
  reader: (draft) => new ResponsesReader(draft),
};
