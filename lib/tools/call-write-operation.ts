import { prepareCall } from '../connections/console/calls/prepare-call.ts';
import { callArgumentsSchema } from './call-arguments.ts';
import { defineTool, type ToolFactory } from './define-tool.ts';

export const callWriteOperation: ToolFactory = ({ session, run, identity }) => {
  if (session.installation.writeMode === 'read_only') return undefined;
  return defineTool({
    name: 'call_write_operation',
    description:
      'Call an operation that creates, changes, starts or deletes something. Leave secret values out: the person types them. Inside other text, write [typed on the card].',
    input: callArgumentsSchema,
    prepare: (input) => prepareCall({ session, project: run.owner.project }, 'write', input, identity.role),
  });
};
