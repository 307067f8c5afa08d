import { Readability } from '@mozilla/readability';
import { Failure } from '../../domain/failure.ts';
import type { ReadablePage } from '../offscreen-tasks.ts';

const MAX_ELEMENTS = 100_000;
/** Beyond this, finding the article would hold up the document's other work. The whole page is read instead. */
const MAX_RANKED_ELEMENTS = 15_000;
const UNSEEN = 'script, style, noscript, template, svg, iframe, object, [hidden], [aria-hidden="true"]';
const BLOCK =
  /^(P|DIV|SECTION|ARTICLE|MAIN|HEADER|FOOTER|NAV|ASIDE|UL|OL|DL|DT|DD|TABLE|BLOCKQUOTE|FIGURE|DETAILS|BR|HR)$/;

/** Light Markdown, which keeps the headings, lists, rows, code and links that plain text would run together. */
function textOf(node: Node, url: string): string {
  if (!(node instanceof Element)) return node instanceof Text ? node.data.replace(/\s+/g, ' ') : '';
  const { tagName } = node;
  if (tagName === 'PRE') return `\n\`\`\`\n${node.textContent}\n\`\`\`\n`;
  const inner = Array.from(node.childNodes, (child) => textOf(child, url)).join('');
  if (/^H[1-6]$/.test(tagName)) return `\n${'#'.repeat(Number(tagName[1]))} ${inner.trim()}\n`;
  if (tagName === 'LI') return `\n- ${inner.trim()}\n`;
  if (tagName === 'TR') return `\n${inner.trim()} |\n`;
  if (tagName === 'TD' || tagName === 'TH') return ` | ${inner.replace(/\s+/g, ' ').trim()}`;
  const target = tagName === 'A' && inner.trim() ? URL.parse(node.getAttribute('href') ?? '', url)?.href : undefined;
  if (target?.startsWith('http') && target.split('#')[0] !== url) return `[${inner.trim()}](${target})`;
  return BLOCK.test(tagName) ? `\n${inner}\n` : inner;
}

/** A parsed document is inert: it runs no script and loads nothing. */
export function readablePage(html: string, url: string): ReadablePage {
  const page = new DOMParser().parseFromString(html, 'text/html');
  const size = page.querySelectorAll('*').length;
  if (size > MAX_ELEMENTS)
    throw new Failure(
      'refused',
      `The page has over ${MAX_ELEMENTS.toLocaleString('en')} elements, which is the limit.`,
    );
  for (const element of page.querySelectorAll(UNSEEN)) element.remove();
  // Readability resolves links against this, which would otherwise be the extension's own address.
  const copy = Object.defineProperty(page.cloneNode(true) as Document, 'baseURI', { value: url });
  const article = size <= MAX_RANKED_ELEMENTS ? new Readability(copy, { serializer: (node) => node }).parse() : null;
  const lines = textOf(article?.content ?? page.body, url).split('\n');
  const text = lines
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join('\n');
  return { title: article?.title || page.title, text };
}
