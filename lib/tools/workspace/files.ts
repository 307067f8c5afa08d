import { sizeInWords } from '../../domain/files/file.ts';
import type { Prepared } from '../../domain/tool.ts';
import { z } from '../../domain/zod.ts';
import { readPart, search } from '../../workspace/look-up.ts';
import { textFile } from '../../workspace/new-file.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Offer, type ToolDefinition, withInput } from '../define-tool.ts';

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
