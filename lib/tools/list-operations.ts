import { searchOperations } from '../catalog/search.ts';
import { z } from '../domain/zod.ts';
import { allowsRole, ruleFor } from '../profiles/rules.ts';
import { defineTool, type ToolFactory } from './define-tool.ts';

const SHOWN = 10;

export const listOperations: ToolFactory = ({ session, identity, pointer }) =>
  defineTool({
    name: 'list_operations',
    description: "Search the console's API operations.",
    input: z.object({
      query: z.string().optional(),
      tag: z.string().optional(),
      kind: z.enum(['read', 'write']).optional(),
    }),
    prepare(input) {
      const found = searchOperations(session.catalog.operations, { ...input, screenTag: pointer?.tag }).filter(
        (operation) => allowsRole(ruleFor(session.profile, operation), identity.role),
      );
      const lines = found
        .slice(0, SHOWN)
        .map(({ access, route, summary }) => `${access === 'read' ? 'read' : 'write'} ${route}: ${summary}`);
      return { result: { status: 'done', title: 'Searched the API', output: lines.join('\n') || 'Nothing matches.' } };
    },
  });
