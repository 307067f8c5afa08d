import escapeRegExp from 'escape-string-regexp';
import { Failure } from '../../domain/failure.ts';
import { PAGE_BREAK, sizeInWords, type WorkspaceFile } from '../../domain/files/file.ts';
import { startWithinTokens } from '../../domain/tokens.ts';
import type { Prepared } from '../../domain/tool.ts';
import { z } from '../../domain/zod.ts';
import { textFile } from '../../workspace/new-file.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Offer, type ToolDefinition, withInput } from '../define-tool.ts';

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

const done = (title: string, output: string): Prepared => ({ result: { status: 'done', title, output } });

function fileTool(name: string, running: string, offer: (workspace: Workspace) => Offer): ToolDefinition {
  return {
    name,
    traits: { running, isEvidence: true, isPrivate: true },
    offer: ({ workspace }) => workspace && { ...offer(workspace), isOffered: () => workspace.hasFiles },
  };
}

export const FILE_TOOLS: ToolDefinition[] = [
  fileTool('list_files', 'Listing the files', (workspace) =>
    withInput({
      description: "List the workspace's files.",
      input: z.object({}),
      async prepare() {
        const lines = (await workspace.list()).map(
          (file) => `${file.name} (${sizeInWords(file.content.size)}): ${file.summary}`,
        );
        return done('Listed the files', lines.join('\n') || 'There are no files.');
      },
    }),
  ),
  fileTool('read_file', 'Reading a file', (workspace) =>
    withInput({
      description: 'Read part of a file. Cite documents with the links given.',
      input: z.object({
        name: z.string(),
        page: z.coerce.number().int().min(1).optional(),
        offset: z.coerce.number().int().min(0).optional(),
      }),
      async prepare({ name, page, offset }) {
        const file = await workspace.find(name);
        return done(`Read ${file.name}`, await readPart(file, page, offset));
      },
    }),
  ),
  fileTool('search_files', 'Searching the files', (workspace) =>
    withInput({
      description: 'Find plain text in all files, or in one.',
      input: z.object({ text: z.string().trim().min(1).max(500), name: z.string().optional() }),
      async prepare({ text, name }) {
        const files = name ? [await workspace.find(name)] : await workspace.list();
        return done('Searched the files', await search(files, text));
      },
    }),
  ),
  fileTool('write_file', 'Writing a file', (workspace) =>
    withInput({
      description: 'Write a file.',
      input: z.object({ name: z.string(), text: z.string() }),
      async prepare({ name, text }) {
        const file = textFile(name, text);
        await workspace.write(file);
        return done(`Wrote ${file.name}`, `Wrote ${file.name}.`);
      },
    }),
  ),
];
