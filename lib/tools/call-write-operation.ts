import { prepareCall } from '../connections/console/calls/prepare-call.ts';
import { callArgumentsSchema } from './call-arguments.ts';
import { defineTool, type ToolFactory } from './define-tool.ts';

export const callWriteOperation: ToolFactory = ({ session }) => {
  if (session.installation.writeMode === 'read_only') return undefined;
  return defineTool({
    name: 'call_write_operation',
    description: 'Call an operation that creates, changes, starts or deletes something.',
    input: callArgumentsSchema,
    prepare: (input) => prepareCall(session, 'write', input),
  });
};
