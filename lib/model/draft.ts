import type { LiveReply, ToolDeclaration } from '../domain/model.ts';
import { CALL_MARKS, parseBareCalls, parseMarkedCalls, type WrittenCall } from './text-calls.ts';

const [THINK, END_THINK] = ['<think>', '</think>'];
/** Qwen closes this tag even where it has left out the opening one. */
const STRAY_END = '</tool_call>';
const TAGS_IN_TEXT = [...Object.keys(CALL_MARKS), END_THINK, STRAY_END];

/** How a reply that is only a JSON call can begin, without its white space. */
const JSON_OPENINGS = ['{', '[{', 'functools[{', '```{', '```[{', '```json{', '```json[{'].flatMap((start) =>
  ['name', 'type', 'id', 'function', 'arguments', 'parameters', 'tool_calls'].map((key) => `${start}"${key}"`),
);

/** Whether Markdown that ends here is inside code or a quotation, where a mark is being shown, perhaps from a log. */
function endsInQuote(text: string): boolean {
  let fence = '';
  let span = '';
  for (const [piece, line = ''] of text.matchAll(/^[ \t]*(`{3,}(?![^\n`]*`)|~{3,})|`+|\n[ \t]*\n/gm)) {
    if (fence) fence = line.startsWith(fence) ? '' : fence;
    else if (line) [fence, span] = [line, ''];
    else if (piece.startsWith('\n')) span = '';
    else span = span === piece ? '' : span || piece;
  }
  const paragraph = text.slice(text.lastIndexOf('\n\n') + 1);
  return fence !== '' || span !== '' || /^(\n?>|\n {4}|\n\t)/.test(paragraph);
}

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
  #mode: 'start' | 'bare' | 'text' | 'think' | 'call' = 'start';
  #held = '';
  #opening = '';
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
    while (this.#mode === 'bare') {
      const calls = parseBareCalls(this.#held);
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
    if (this.#mode === 'bare') return false;
    if (this.#mode === 'start') return this.#chooseMode();
    const held = this.#held;
    const tags = { text: TAGS_IN_TEXT, think: [END_THINK], call: CALL_MARKS[this.#opening] ?? [] }[this.#mode];
    for (const { index: at } of held.matchAll(/[<[]/g)) {
      const tag = tags.find((known) => known.startsWith(held.slice(at, at + known.length)));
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
    const inPython = this.#tools.flatMap(({ name }) => [`[${name}(`, `${name}(`]);
    const openings = this.#tools.length > 0 ? [...JSON_OPENINGS, ...inPython] : [];
    if (openings.some((opening) => head.startsWith(opening))) this.#mode = 'bare';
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
    else if (endsInQuote(this.text)) this.text += tag;
    else if (tag === STRAY_END && this.calls.length > 0) return;
    else if (tag in CALL_MARKS && this.#tools.length > 0) [this.#mode, this.#opening] = ['call', tag];
    else if (tag === END_THINK && !this.reasoning) {
      // Some templates put the opening tag in the prompt.
      [this.reasoning, this.text, this.#mode] = [this.text, '', 'start'];
    } else this.text += tag;
  }

  #endCall(closing: string): void {
    const calls = parseMarkedCalls({ opening: this.#opening, body: this.#callText, closing }, this.#tools);
    if (calls) this.calls.push(...calls);
    else this.text += this.#opening + this.#callText + closing;
    this.#callText = '';
    this.#mode = 'text';
  }
}
