import type { LiveReply, ToolDeclaration } from '../domain/model.ts';
import { parseJsonCalls, parseTaggedCalls, type WrittenCall } from './text-calls.ts';

const [THINK, END_THINK, CALL, END_CALL] = ['<think>', '</think>', '<tool_call>', '</tool_call>'];
const TAGS = { text: [CALL, END_THINK], think: [END_THINK], call: [END_CALL] };

/** How a reply that is only a JSON call can begin, without its white space. */
const CALL_OPENINGS = ['{', '[{', '```{', '```[{', '```json{', '```json[{'].flatMap((start) =>
  ['name', 'type', 'id', 'function', 'arguments', 'parameters'].map((key) => `${start}"${key}"`),
);

/**
 * A reply as it arrives. It sorts content into text, `<think>` reasoning and calls written as text, and holds back
 * only what may yet turn out not to be text. The work for a token does not grow with the reply.
 */
export class Draft {
  text = '';
  reasoning = '';
  readonly calls: WrittenCall[] = [];
  readonly #tools: readonly ToolDeclaration[];
  readonly #onProgress: (live: LiveReply) => void;
  #mode: 'start' | 'json' | keyof typeof TAGS = 'start';
  #held = '';
  #callText = '';

  constructor(tools: readonly ToolDeclaration[], onProgress: (live: LiveReply) => void) {
    this.#tools = tools;
    this.#onProgress = onProgress;
  }

  get started(): boolean {
    return this.#mode !== 'start' || this.reasoning !== '';
  }

  addReasoning(piece: string): void {
    this.reasoning += piece;
    this.#onProgress({ text: this.text, reasoning: this.reasoning });
  }

  addContent(piece: string): void {
    const shown = this.text.length + this.reasoning.length;
    this.#held += piece;
    while (this.#advance());
    if (this.text.length + this.reasoning.length !== shown)
      this.#onProgress({ text: this.text, reasoning: this.reasoning });
  }

  end(): void {
    while (this.#mode === 'json') {
      const calls = parseJsonCalls(this.#held);
      if (calls?.every(({ name }) => this.#tools.some((tool) => tool.name === name))) {
        this.calls.push(...calls);
        this.#held = '';
      }
      this.#mode = 'text';
      while (this.#advance());
    }
    this.#release(this.#held.length);
    // The closing tag is often the server's stop word, and so never arrives.
    if (this.#mode === 'call') this.#endCall('');
    this.text = this.text.trim();
    this.reasoning = this.reasoning.trim();
  }

  /** Consumes what it can of the held content, and says whether there may be more to consume. */
  #advance(): boolean {
    if (this.#mode === 'json') return false;
    if (this.#mode === 'start') return this.#chooseMode();
    const held = this.#held;
    for (let at = held.indexOf('<'); at >= 0; at = held.indexOf('<', at + 1)) {
      const tag = TAGS[this.#mode].find((known) => known.startsWith(held.slice(at, at + known.length)));
      if (!tag) continue;
      this.#release(at);
      if (this.#held.length < tag.length) return false;
      this.#held = this.#held.slice(tag.length);
      this.#meet(tag);
      return true;
    }
    this.#release(held.length);
    return false;
  }

  #chooseMode(): boolean {
    this.#held = this.#held.trimStart();
    if (this.#held.startsWith(THINK)) {
      this.#held = this.#held.slice(THINK.length);
      this.#mode = 'think';
      return true;
    }
    const head = this.#held.replace(/\s/g, '');
    const openings = this.#tools.length > 0 ? CALL_OPENINGS : [];
    if (openings.some((opening) => head.startsWith(opening))) this.#mode = 'json';
    else if (![THINK, ...openings].some((opening) => opening.startsWith(head))) this.#mode = 'text';
    return this.#mode === 'text';
  }

  #release(length: number): void {
    const piece = this.#held.slice(0, length);
    this.#held = this.#held.slice(length);
    if (this.#mode === 'think') this.reasoning += piece;
    else if (this.#mode === 'call') this.#callText += piece;
    else this.text += this.text ? piece : piece.trimStart();
  }

  #meet(tag: string): void {
    if (this.#mode === 'think') this.#mode = 'start';
    else if (this.#mode === 'call') this.#endCall(tag);
    else if (this.#inCode()) this.text += tag;
    else if (tag === CALL && this.#tools.length > 0) this.#mode = 'call';
    else if (tag === END_THINK && !this.reasoning) {
      // Some templates put the opening tag in the prompt.
      [this.reasoning, this.text, this.#mode] = [this.text, '', 'start'];
    } else this.text += tag;
  }

  /** A tag in a code span or fence is being quoted, perhaps from a log. */
  #inCode(): boolean {
    return this.text.split(/`+/).length % 2 === 0;
  }

  #endCall(closingTag: string): void {
    const calls = parseTaggedCalls(this.#callText, closingTag !== '');
    if (calls) this.calls.push(...calls);
    else this.text += CALL + this.#callText + closingTag;
    this.#callText = '';
    this.#mode = 'text';
  }
}
