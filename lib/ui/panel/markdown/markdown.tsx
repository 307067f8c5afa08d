import type { MarkedToken, Token, Tokens } from 'marked';
import { type ComponentChildren, h, type JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { containsUrl } from '../../../domain/installation.ts';
import { Citation } from '../../files/thread-parts.tsx';
import { markdownTokens } from '../history/literal.ts';
import { CopyButton } from '../icon-button.tsx';
import { installation } from '../state/status.ts';
import { attempt } from '../state/view.ts';
import './markdown.css';

interface CodeBlockProps {
  label: string;
  note?: ComponentChildren;
  text: string;
}

export function CodeBlock({ label, note, text }: CodeBlockProps): JSX.Element {
  return (
    <div class="code-block">
      <div class="code-block-bar" data-label={label}>
        <span>{note}</span>
        <CopyButton label={`Copy ${label.toLowerCase()}`} text={text} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it. */}
      <pre tabIndex={0}>{text}</pre>
    </div>
  );
}

/** A link into the console moves it, without a reload. Any other shows its host, and only http(s) is a link at all. */
export function Link({ href, children }: { href: string; children: ComponentChildren }): JSX.Element {
  if (href.startsWith('file:')) return <Citation href={href}>{children}</Citation>;
  const home = installation.peek();
  const url = URL.parse(href, home?.origin);
  if (!url || !/^https?:$/.test(url.protocol)) return <>{children}</>;
  const isConsole = home !== undefined && containsUrl(home, url.href);
  const onClick = (event: MouseEvent): void => {
    if (!isConsole || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    void attempt({ type: 'follow_link', url: url.href });
  };
  return (
    <a href={url.href} target="_blank" rel="noopener noreferrer" title={url.href} onClick={onClick}>
      {children}
      {url.origin !== home?.origin && <span class="link-host"> ({url.host})</span>}
    </a>
  );
}

/** Lets a finished reply mark what it claims. A `block` gets only its mark back, to show beside it. */
export type Annotate = (text: string, place: 'prose' | 'code' | 'block') => ComponentChildren;

const plain: Annotate = (text, place) => (place === 'block' ? null : text);

/** A browser lays a table out whole, again with each row that arrives. */
const FIRST_ROWS = 100;

function Table({ token: { header, rows }, annotate }: { token: Tokens.Table; annotate: Annotate }): JSX.Element {
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole ? rows : rows.slice(0, FIRST_ROWS);
  const cells = (row: Tokens.TableCell[]) =>
    row.map((cell) => h(cell.header ? 'th' : 'td', { 'data-align': cell.align }, nodes(cell.tokens, annotate)));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it.
    <div class="markdown-table" tabIndex={0}>
      <table>
        <thead>{h('tr', null, cells(header))}</thead>
        <tbody>{shown.map((row) => h('tr', null, cells(row)))}</tbody>
      </table>
      {shown.length < rows.length && (
        <button type="button" class="thread-link" data-more-rows onClick={() => setWhole(true)}>
          Show all {rows.length.toLocaleString('en')} rows
        </button>
      )}
    </div>
  );
}

function node(token: MarkedToken, annotate: Annotate): ComponentChildren {
  switch (token.type) {
    case 'space':
    case 'def':
      return null;
    case 'paragraph':
      return <p dir="auto">{nodes(token.tokens, annotate)}</p>;
    case 'heading':
      return <h2 data-depth={token.depth}>{nodes(token.tokens, annotate)}</h2>;
    case 'strong':
    case 'em':
    case 'del':
    case 'blockquote':
      return h(token.type, null, nodes(token.tokens, annotate));
    case 'br':
    case 'hr':
      return h(token.type, null);
    case 'list':
      return h(token.ordered ? 'ol' : 'ul', { start: token.start || undefined }, nodes(token.items, annotate));
    case 'list_item':
      return <li>{nodes(token.tokens, annotate)}</li>;
    case 'table':
      return <Table token={token} annotate={annotate} />;
    case 'code':
      return <CodeBlock label={token.lang || 'Text'} note={annotate(token.text, 'block')} text={token.text} />;
    case 'codespan':
      return <code>{annotate(token.text, 'code')}</code>;
    case 'link':
      return <Link href={token.href}>{nodes(token.tokens, plain)}</Link>;
    // Loading an image would send its address, and whatever a log made the model put in it.
    case 'image':
      return `[image: ${token.text || 'not loaded'}]`;
    case 'text':
      return token.tokens ? nodes(token.tokens, annotate) : annotate(token.text, 'prose');
    case 'html':
      if (token.block) return <p>{token.raw.trim()}</p>;
      return /^<br ?\/?>$/i.test(token.raw) ? <br /> : token.raw;
    case 'escape':
      return token.text;
    default:
      return token.raw;
  }
}

function nodes(tokens: readonly Token[], annotate: Annotate): ComponentChildren[] {
  return tokens.map((token) => node(token as MarkedToken, annotate));
}

function Block({ token, annotate }: { token: Token; annotate: Annotate }): ComponentChildren {
  return useMemo(() => node(token as MarkedToken, annotate), [token.raw, annotate]);
}

/** Markdown as Preact nodes: HTML stays text. While a reply streams, only its last block is drawn again. */
export function Markdown({ text, annotate = plain }: { text: string; annotate?: Annotate }): JSX.Element {
  const tokens = useMemo(() => markdownTokens(text), [text]);
  return (
    <>
      {tokens.map((token, index) => (
        <Block key={index} token={token} annotate={annotate} />
      ))}
    </>
  );
}
