import type { ConversationEvent, EventOf } from '../domain/events.ts';
import type { ModelMessage } from '../domain/model.ts';
import type { Pointer } from '../domain/page-messages.ts';
import { OUTCOME_WORDS, outcomeOf } from '../domain/receipt.ts';
import { describePointer, withScreen } from './screen-context.ts';

// Cautious, and only for what the provider has not counted yet.
const CHARACTERS_PER_TOKEN = 3;

export function roughTokens(message: ModelMessage): number {
  const calls = message.role === 'assistant' ? JSON.stringify(message.toolCalls) : '';
  return Math.ceil((message.text.length + calls.length) / CHARACTERS_PER_TOKEN);
}

/** What the model is sent. Between compactions it grows only at its end, so providers can cache what came before. */
export class Transcript {
  messages: ModelMessage[] = [];
  /** About how many tokens the next request holds. */
  tokens = 0;
  /** The person's last message. */
  lastMessage?: EventOf<'message'>;
  #events: ConversationEvent[] = [];
  /** Calls that the person made, each with the button's name. */
  #pressed = new Map<string, string>();
  #numbersSteps = false;

  /** Where the person was when they last wrote. */
  get pointer(): Pointer | undefined {
    return this.lastMessage?.pointer;
  }

  add(event: ConversationEvent): void {
    if (event.type === 'message' && event.replaces !== undefined) this.#rewind(event.replaces);
    this.#apply(event);
  }

  #apply(event: ConversationEvent): void {
    this.#events.push(event);
    switch (event.type) {
      case 'message': {
        const screen = describePointer(event.pointer, this.pointer);
        this.#push({
          role: 'user',
          text: withScreen(`${screen}\nLocal time: ${event.localTime}`, event.text),
        });
        this.lastMessage = event;
        break;
      }
      case 'notice':
        this.#push({ role: 'user', text: `<notice>\n${event.text}\n</notice>` });
        break;
      case 'model_step':
        this.#push({
          role: 'assistant',
          ...event.reply,
          toolCalls: event.reply.toolCalls.map(({ traits: _, ...call }) => call),
        });
        this.tokens = event.reply.contextTokens ?? event.reply.usage?.totalTokens ?? this.tokens;
        break;
      case 'step_requested': {
        // As the model's own call, so that what the console said comes to it as a tool result and not as the person's word.
        const { traits: _, ...call } = event.call;
        this.#push({ role: 'assistant', text: '', reasoning: '', toolCalls: [call] });
        break;
      }
      case 'undo_requested':
        this.#pressed.set(event.call.id, 'Undo');
        break;
      case 'calls_requested':
        for (const { id } of event.calls) this.#pressed.set(id, 'a button');
        break;
      case 'goal_set':
        this.#numbersSteps = true;
        break;
      case 'tool_step':
        this.#push(this.#resultMessage(event));
        break;
      case 'compacted':
        this.messages = [
          { role: 'user', text: event.summary },
          ...this.messages.slice(this.messages.length - event.kept),
        ];
        this.tokens = this.messages.reduce((sum, message) => sum + roughTokens(message), 0);
        break;
    }
  }

  #resultMessage({ call, result, seq }: EventOf<'tool_step'>): ModelMessage {
    if (this.#pressed.has(call.id)) {
      return {
        role: 'user',
        text: `<notice>\nThe person pressed ${this.#pressed.get(call.id)}, which called ${call.arguments}: ${OUTCOME_WORDS[outcomeOf(result)].toLowerCase()}.\n</notice>`,
      };
    }
    const { status, cause, httpStatus, routes, isInconclusive, receipt } = result;
    // A goal's ledger cites steps by these numbers.
    return {
      role: 'tool',
      callId: call.id,
      text: this.#numbersSteps ? `${result.output}\n[step ${seq}]` : result.output,
      ...((status !== 'done' || routes || isInconclusive || receipt) && {
        hints: { status, cause, httpStatus, routes, isInconclusive, receipt },
      }),
    };
  }

  #push(message: ModelMessage): void {
    this.messages.push(message);
    this.tokens += roughTokens(message);
  }

  #rewind(seq: number): void {
    const earlier = new Transcript();
    for (const event of this.#events) if (event.seq < seq) earlier.#apply(event);
    Object.assign(this, { lastMessage: undefined }, earlier);
    this.#events = earlier.#events;
  }
}
