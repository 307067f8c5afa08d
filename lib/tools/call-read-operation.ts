import { prepareCall } from '../connections/console/calls/prepare-call.ts';
import { z } from '../domain/zod.ts';
import { callArgumentsSchema } from './call-arguments.ts';
import { defineTool, type ToolFactory } from './define-tool.ts';

export const callReadOperation: ToolFactory = ({ session, run, identity }) =>
  defineTool({
    name: 'call_read_operation',
    description: 'Call an operation that only reads.',
    input: callArgumentsSchema.extend({ select: z.string().optional().describe('JMESPath over the whole response') }),
    prepare: (input) => prepareCall({ session, project: run.owner.project }, 'read', input, identity.role),
  });
