import type { Draft } from '../draft.ts';
import { errorInStream } from '../stream.ts';
import { argumentsText } from '../text-calls.ts';
import { toUsage, type WireUsage } from '../usage.ts';
import type { Outcome, ReplyReader } from '../wire-format.ts';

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

export class ResponsesReader implements ReplyReader {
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
    const cutBy = incomplete?.reason === 'content_filter' ? 'filter' : 'length';
    const replayable = this.#items.length > 0 && this.#items.every(standsAlone) && this.#draft.calls.length === 0;
    return {
      calls: this.#items
        .filter(({ type }) => type === 'function_call')
        .map((item) => ({ id: item.call_id, name: item.name ?? '', arguments: argumentsText(item.arguments) })),
      cutBy: status === 'incomplete' ? cutBy : undefined,
      usage: toUsage(usage),
      items: replayable ? this.#items : undefined,
    };
  }
}
