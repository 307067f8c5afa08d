import { describeOperation as describe } from '../catalog/describe.ts';
import { requireOperation } from '../connections/console/calls/prepare-call.ts';
import { z } from '../domain/zod.ts';
import { defineTool, type ToolFactory } from './define-tool.ts';

export const describeOperation: ToolFactory = ({ session }) =>
  defineTool({
    name: 'describe_operation',
    description: "Get an operation's parameters, body and response. part expands what was folded.",
    input: z.object({ operationId: z.string(), part: z.string().optional() }),
    prepare({ operationId, part }) {
      const operation = requireOperation(session, operationId);
      const output = describe(session.catalog, operation, part);
      return { result: { status: 'done', title: `Looked up ${operation.route}`, output } };
    },
  });
