import type { ConversationEvent } from '../domain/events.ts';
import type { ModelMessage } from '../domain/model.ts';
import type { Pointer } from '../domain/pointer.ts';
import { describePointer } from './screen-context.ts';

/** What the model is sent. It grows only at its end, so providers can cache what came before. */
export class Transcript {
  readonly messages: ModelMessage[] = [];
  #turns: { seq: number; start: number; pointer: Pointer }[] = [];
  #undoCallId?: string;

  /** Where the person was when they last wrote. */
  get pointer(): Pointer | undefined {
    return this.#turns.at(-1)?.pointer;
  }

  add(event: ConversationEvent): void {
    if (event.type === 'message') {
      if (event.replaces !== undefined) this.#rewind(event.replaces);
      const screen = describePointer(event.pointer, this.pointer);
      this.#turns.push({ seq: event.seq, start: this.messages.length, pointer: event.pointer });
      const text = `<screen>\n${screen}\nLocal time: ${event.localTime}\n</screen>\n${event.text}`;
      this.messages.push({ role: 'user', text });
    } else if (event.type === 'model_step') {
      this.messages.push({ role: 'assistant', ...event.reply });
    } else if (event.type === 'undo_requested') {
      this.#undoCallId = event.call.id;
    } else if (event.type === 'tool_step') {
      const { call, result } = event;
      this.messages.push(
        call.id === this.#undoCallId
          ? { role: 'user', text: `[I pressed Undo, which called ${call.arguments}: ${result.status}]` }
          : { role: 'tool', callId: call.id, text: result.output },
      );
    }
  }

  #rewind(seq: number): void {
    this.messages.length = this.#turns.find((turn) => turn.seq === seq)?.start ?? this.messages.length;
    this.#turns = this.#turns.filter((turn) => turn.seq < seq);
  }
}
