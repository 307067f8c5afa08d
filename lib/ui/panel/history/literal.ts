import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';

const MAX_NESTING = 12;

/** What is nested deeper stays text, since the lexer and every view recurse. */
class ShallowLexer extends Lexer {
  #depth = 0;

  #nested(source: string, tokens: Token[], lex: () => Token[]): Token[] {
    if (this.#depth >= MAX_NESTING) {
      tokens.push({ type: 'escape', raw: source, text: source });
      return tokens;
    }
    this.#depth++;
    const lexed = lex();
    this.#depth--;
    return lexed;
  }

  override blockTokens<List extends Token[]>(
    source: string,
    tokens = [] as Token[] as List,
    isClipped?: boolean,
  ): List {
    return this.#nested(source, tokens, () => super.blockTokens(source, tokens, isClipped)) as List;
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    return this.#nested(source, tokens, () => super.inlineTokens(source, tokens));
  }
}

export function markdownTokens(text: string): Token[] {
  return new ShallowLexer({ gfm: true, breaks: true }).lex(text);
}

/**
 * Text that was not written as Markdown stays text in a viewer. That goes for a bare address too: a viewer that makes
 * a link of it takes in the backslash of whatever follows.
 */
export function literal(text: string): string {
  return text.replace(/[\\`*_[\]<>#&~|]|:(?=\/\/)|(?<=www)\./gi, '\\$&');
}

/** More backticks than any run in the code. */
function fenceFor(code: string, least: number): string {
  return '`'.repeat((code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function link({ href, text, tokens }: Tokens.Link): string {
  if (!/^(https?:\/\/|\/(?![/\\]))/i.test(href)) return `\\[${inline(tokens)}\\](${literal(href)})`;
  const address = href
    .replace(/[\s\\`<>|"]/g, encodeURIComponent)
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  return text === href && !href.startsWith('/') ? `<${address}>` : `[${inline(tokens)}](${address})`;
}

function span(token: MarkedToken): string {
  switch (token.type) {
    case 'strong':
      return `**${inline(token.tokens)}**`;
    case 'em':
      return `*${inline(token.tokens)}*`;
    case 'del':
      return `~~${inline(token.tokens)}~~`;
    case 'checkbox':
      return '';
    case 'br':
      return '  \n';
    case 'codespan': {
      const fence = fenceFor(token.text, 1);
      const gap = fence.length > 1 ? ' ' : '';
      return fence + gap + token.text + gap + fence;
    }
    case 'link':
      return link(token);
    case 'text':
      return token.tokens ? inline(token.tokens) : literal(token.text);
    case 'escape':
      return literal(token.text);
    default:
      return literal(token.raw);
  }
}

/** A `!` just before a link would make an image of it. */
function inline(tokens: readonly Token[]): string {
  const spans = tokens.map((token) => span(token as MarkedToken));
  return spans.map((text, index) => (spans[index + 1]?.startsWith('[') ? text.replace(/!$/, '\\!') : text)).join('');
}

function table({ header, align, rows }: Tokens.Table): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  // Even in code, a pipe with no backslash of its own ends the cell.
  const cell = ({ tokens }: Tokens.TableCell): string =>
    inline(tokens).replace(/\\.|\|/g, (found) => (found === '|' ? '\\|' : found));
  const rules = align.map((side) => ({ left: ':--', center: ':-:', right: '--:', none: '---' })[side ?? 'none']);
  return [line(header.map(cell)), line(rules), ...rows.map((row) => line(row.map(cell)))].join('\n');
}

function list({ items, ordered, start }: Tokens.List): string {
  const written = items.map(({ tokens, task, checked }, index) => {
    const marker = ordered ? `${Number(start) + index}. ` : '- ';
    const box = task ? `[${checked ? 'x' : ' '}] ` : '';
    return marker + box + blocks(tokens).replaceAll('\n', `\n${' '.repeat(marker.length)}`);
  });
  return written.join('\n');
}

function block(token: MarkedToken): string {
  switch (token.type) {
    case 'space':
    case 'def':
      return '';
    case 'hr':
      return '***';
    case 'heading':
      return `${'#'.repeat(token.depth)} ${inline(token.tokens).replaceAll('\n', ' ')}`;
    case 'paragraph':
      return inline(token.tokens).trim();
    case 'blockquote':
      return `> ${blocks(token.tokens).replaceAll('\n', '\n> ')}`;
    case 'list':
      return list(token);
    case 'table':
      return table(token);
    case 'code': {
      const fence = fenceFor(token.text, 3);
      return `${fence}${/^[\w+-]*/.exec(token.lang ?? '')?.[0]}\n${token.text}\n${fence}`;
    }
    default:
      return span(token).trim();
  }
}

function blocks(tokens: readonly Token[]): string {
  return tokens
    .map((token) => block(token as MarkedToken))
    .filter(Boolean)
    .join('\n\n');
}

/** A reply as the panel shows it: no HTML, no images and only web links. It is written anew, so no viewer reads it otherwise. */
export function inertMarkdown(text: string): string {
  return blocks(markdownTokens(text));
}
