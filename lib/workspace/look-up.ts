import escapeRegExp from 'escape-string-regexp';
import { Failure } from '../domain/failure.ts';
import { PAGE_BREAK, type WorkspaceFile } from '../domain/files/file.ts';
import { startWithinTokens } from '../domain/tokens.ts';

const READ_TOKENS = 1600;
const SHOWN_MATCHES = 15;
const CONTEXT_LENGTH = 100;

function citation(name: string, page: number): string {
  return `[${name}, p. ${page}](file:${name}#${page})`;
}

/** As much as fits from `offset` on. A document is read from one page, and goes on into those that follow. */
export async function readPart({ name, content, pageCount }: WorkspaceFile, page = 1, offset = 0): Promise<string> {
  const whole = await content.text();
  const pages = pageCount === undefined ? [whole] : whole.split(PAGE_BREAK);
  if (page > pages.length) throw new Failure('bad_input', `${name} ends at page ${pages.length}.`);
  let text = '';
  for (const [index, body] of pages.entries()) {
    if (index + 1 < page) continue;
    const from = index + 1 === page ? offset : 0;
    const heading = pageCount === undefined ? '' : `Cite as ${citation(name, index + 1)}:\n`;
    const longer = `${text}${heading}${body.slice(from)}\n`;
    const fitting = startWithinTokens(longer, READ_TOKENS);
    if (fitting === longer) text = longer;
    else if (text) return `${text}[Go on with page ${index + 1}, of ${pages.length}.]`;
    else return `${fitting}\n[Go on with offset ${from + fitting.length - heading.length}, of ${body.length}.]`;
  }
  return text.trimEnd() || 'There is no text there.';
}

/** Plain text in any case, and across a line break. A pattern could hang the worker, and belongs in a script. */
export async function search(files: readonly WorkspaceFile[], text: string): Promise<string> {
  const words = text.trim().split(/\s+/);
  const pattern = new RegExp(words.map(escapeRegExp).join('\\s+'), 'giu');
  const shown: string[] = [];
  let count = 0;
  for (const { name, content, pageCount } of files) {
    const whole = await content.text();
    for (const [page, body] of (pageCount === undefined ? [whole] : whole.split(PAGE_BREAK)).entries()) {
      for (const { index, 0: match } of body.matchAll(pattern)) {
        if (++count > SHOWN_MATCHES) continue;
        const start = Math.max(0, index - CONTEXT_LENGTH);
        const excerpt = body.slice(start, index + match.length + CONTEXT_LENGTH).replace(/\s+/g, ' ');
        shown.push(`${pageCount ? citation(name, page + 1) : name} offset ${start}: ${excerpt.toWellFormed()}`);
      }
    }
  }
  const heading = `Matches: ${count}${count > SHOWN_MATCHES ? `, the first ${SHOWN_MATCHES} shown` : ''}.`;
  return startWithinTokens([heading, ...shown].join('\n'), READ_TOKENS);
}
