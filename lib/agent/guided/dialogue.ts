import { parseExactJson } from '../../catalog/arguments/exact-json.ts';
import { clip } from '../../catalog/results/fields.ts';
import { Failure } from '../../domain/failure.ts';
import { type JsonObject, jsonIn, objectAt } from '../../domain/json.ts';
import type { ModelMessage, ModelReply, ModelRequest } from '../../domain/model.ts';
import { addUsage, NO_USAGE } from '../../domain/run-status.ts';
import { newCallId } from '../../model/finish-reply.ts';
import { splitMessage, withScreen } from '../screen-context.ts';
import { type Option, schemaOf, type ToolInput } from './menu.ts';

const CALL_TOKENS = 700;
const SHORT_LENGTH = 120;

type Send = (request: ModelRequest, isShown: boolean) => Promise<ModelReply>;
type Guidance = NonNullable<ModelReply['guidance']>;

interface Choice {
  name: string;
  given: JsonObject;
}

/** A result's first line, which has its outcome, and the start of its last, which has the id of what was made. */
function inShort(text: string): string {
  const [first, ...others] = text.split('\n');
  return [first, ...others.slice(-1).map((line) => clip(line, SHORT_LENGTH))].join('\n');
}

/** One step of the loop, as the few short requests that a small model needs for it, in turns that any template can hold. */
export class Dialogue {
  readonly #messages: ModelMessage[] = [];
  readonly #exchange: string[] = [];
  readonly #request: ModelRequest;
  readonly #send: Send;
  /** A message's screen waits until the message is sorted, so that the question reads like the examples. */
  #held = '';
  /** The calls of which only the outcome matters. A small model reads slowly. */
  readonly #brief = new Set<string>();
  #usage = NO_USAGE;
  #contextTokens?: number;

  constructor(request: ModelRequest, examples: readonly string[], send: Send) {
    this.#request = request;
    this.#send = send;
    this.#replayExchange(examples);
    for (const message of request.messages) this.#replay(message);
  }

  /** Joins the last turn if that is the person's too, since some templates demand that turns alternate. */
  #tell(text: string): void {
    const last = this.#messages.at(-1);
    if (last?.role === 'user') this.#messages[this.#messages.length - 1] = { ...last, text: `${last.text}\n\n${text}` };
    else this.#messages.push({ role: 'user', text });
  }

  #release(): void {
    if (this.#held) this.#tell(this.#held);
    this.#held = '';
  }

  #hear(text: string): void {
    this.#messages.push({ role: 'assistant', text, reasoning: '', toolCalls: [] });
    this.#release();
  }

  #replayExchange(texts: readonly string[]): void {
    for (const [at, text] of texts.entries()) at % 2 === 0 ? this.#tell(text) : this.#hear(text);
  }

  #replay(message: ModelMessage): void {
    if (message.role === 'assistant' && message.guidance?.kind) {
      this.#replayExchange(message.guidance.exchange);
      for (const { id, name } of message.toolCalls) {
        const role = this.#request.tools.find((tool) => tool.name === name)?.hints?.role;
        if (role === 'move' || role === 'write') this.#brief.add(id);
      }
      if (message.text) this.#hear(message.text);
      return;
    }
    this.#release();
    if (message.role === 'user') {
      // The screens and operations come later, and only those that the message needs.
      const { place, said } = splitMessage(message.text);
      if (place) this.#held = withScreen(place, said);
      else this.#tell(said);
    } else if (message.role === 'tool') {
      const { routes, status = 'done' } = message.hints ?? {};
      const text = status === 'done' && this.#brief.has(message.callId) ? inShort(message.text) : message.text;
      this.#tell(`<result>\n${routes ? 'See the calls below.' : text}\n</result>`);
    } else {
      const calls = message.toolCalls.map((call) => ({ name: call.name, arguments: jsonIn(call.arguments) }));
      this.#hear(calls.map((call) => JSON.stringify(call)).join('\n') || message.text);
    }
  }

  async ask(text: string, replySchema?: JsonObject): Promise<string> {
    this.#tell(text);
    this.#exchange.push(text);
    const limits = replySchema && { replySchema, maxOutputTokens: CALL_TOKENS };
    const reply = await this.#send(
      { ...this.#request, tools: [], messages: [...this.#messages], thinking: 'none', ...limits },
      !replySchema,
    );
    this.#usage = addUsage(this.#usage, reply.usage);
    this.#contextTokens = reply.usage?.totalTokens;
    return reply.text;
  }

  async choose(text: string, options: readonly Option[]): Promise<Choice> {
    const reply = await this.ask(text, schemaOf(options));
    // A server that takes no schema lets the model put words or a code fence around its JSON.
    const written = reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1);
    const { name, arguments: given } = objectAt(jsonIn(written) && parseExactJson(written));
    if (!options.some((option) => option.name === name)) {
      throw new Failure('model', 'The model chose none of the steps on offer. Try again, or choose another model.');
    }
    this.#hear(written);
    this.#exchange.push(written);
    return { name: String(name), given: objectAt(given) };
  }

  /** Where code makes another call than the model wrote, the model must not take the result for that of its own. */
  amend({ name, given }: Choice): void {
    const text = JSON.stringify({ name, arguments: given });
    this.#exchange[this.#exchange.length - 1] = text;
    this.#messages[this.#messages.length - 1] = { role: 'assistant', text, reasoning: '', toolCalls: [] };
  }

  /** Goes before the result of the step. */
  note(text: string): void {
    this.#exchange.push(text);
  }

  reply(guidance: Omit<Guidance, 'exchange'>, outcome: string | ToolInput): ModelReply {
    const isText = typeof outcome === 'string';
    return {
      text: isText ? outcome : '',
      reasoning: '',
      toolCalls: isText ? [] : [{ id: newCallId(), name: outcome.name, arguments: JSON.stringify(outcome.input) }],
      usage: this.#usage,
      contextTokens: this.#contextTokens,
      guidance: { ...guidance, exchange: this.#exchange },
    };
  }
}
