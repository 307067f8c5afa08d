import { prepareCall } from '../connections/console/calls/prepare-call.ts';
import { callArgumentsSchema } from './call-arguments.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

export const callWriteOperation: ToolDefinition = {
  name: 'call_write_operation',
  traits: { running: 'Preparing a change', isEvidence: true, isPrivate: true, shownAs: 'change' },
  hints: { role: 'write', brief: 'Call a write operation. Arguments: operationId, parameters, body.' },
  attempt: 'a change',
  offer({ session, run, identity }) {
    if (session.installation.writeMode === 'read_only') return undefined;
    return withInput({
      description:
        'Call an operation that creates, changes, starts or deletes something. Leave secret values out: the person types them. Inside other text, write [typed on the card].',
      input: callArgumentsSchema,
      prepare: (input) => prepareCall({ session, project: run.owner.project }, 'write', input, identity.role),
    });
  },
};
