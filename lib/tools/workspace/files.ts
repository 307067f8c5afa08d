import { sizeInWords } from '../../domain/files/file.ts';
import type { Prepared } from '../../domain/tool.ts';
import { z } from '../../domain/zod.ts';
import { readPart, search } from '../../workspace/look-up.ts';
import { textFile } from '../../workspace/new-file.ts';
import { defineTool, type ToolFactory } from '../define-tool.ts';

const done = (title: string, output: string): Prepared => ({ result: { status: 'done', title, output } });

export const fileTools: ToolFactory = ({ workspace }) => {
  if (!workspace) return undefined;
  const isOffered = () => workspace.hasFiles;
  return [
    defineTool({
      name: 'list_files',
      description: "List the workspace's files.",
      input: z.object({}),
      isOffered,
      async prepare() {
        const lines = (await workspace.list()).map(
          (file) => `${file.name} (${sizeInWords(file.content.size)}): ${file.summary}`,
        );
        return done('Listed the files', lines.join('\n') || 'There are no files.');
      },
    }),
    defineTool({
      name: 'read_file',
      description: 'Read part of a file. Cite documents with the links given.',
      input: z.object({
        name: z.string(),
        page: z.coerce.number().int().min(1).optional(),
        offset: z.coerce.number().int().min(0).optional(),
      }),
      isOffered,
      async prepare({ name, page, offset }) {
        const file = await workspace.find(name);
        return done(`Read ${file.name}`, await readPart(file, page, offset));
      },
    }),
    defineTool({
      name: 'search_files',
      description: 'Find plain text in all files, or in one.',
      input: z.object({ text: z.string().trim().min(1).max(500), name: z.string().optional() }),
      isOffered,
      async prepare({ text, name }) {
        const files = name ? [await workspace.find(name)] : await workspace.list();
        return done('Searched the files', await search(files, text));
      },
    }),
    defineTool({
      name: 'write_file',
      description: 'Write a file.',
      input: z.object({ name: z.string(), text: z.string() }),
      isOffered,
      async prepare({ name, text }) {
        const file = textFile(name, text);
        await workspace.write(file);
        return done(`Wrote ${file.name}`, `Wrote ${file.name}.`);
      },
    }),
  ];
};
