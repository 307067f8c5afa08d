import { chartTypeSchema } from '../../domain/files/publication.ts';
import { z } from '../../domain/zod.ts';
import { publish } from '../../workspace/publish.ts';
import { type ToolDefinition, withInput } from '../define-tool.ts';

/** A sub-agent leaves its files for the agent that the person talks to. */
export const publishTool: ToolDefinition = {
  name: 'publish',
  traits: { running: 'Publishing a file', isEvidence: true, isPrivate: true, shownAs: 'product' },
  offer({ workspace, member }) {
    if (!workspace || member?.assignment) return undefined;
    return withInput({
      description:
        'Show a file to the person. A table or chart takes a JSON array of objects, with fields x and y; a page takes static HTML.',
      input: z.object({
        file: z.string(),
        as: z.enum(['table', ...chartTypeSchema.options, 'page', 'download']),
        title: z.string().optional(),
        x: z.string().optional(),
        y: z.preprocess((y) => (typeof y === 'string' ? [y] : y), z.array(z.string())).optional(),
      }),
      isOffered: () => workspace.hasFiles,
      async prepare(order) {
        const publication = await publish(workspace, order);
        const output = `The person now sees the ${publication.kind}. Do not repeat it.`;
        return { result: { status: 'done', title: `Published a ${publication.kind}`, output, publication } };
      },
    });
  },
};
