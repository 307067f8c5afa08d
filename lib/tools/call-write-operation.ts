import { callArgumentsFor, prepareOperation } from './call-arguments.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

export const callWriteOperation: ToolDefinition = {
  name: 'call_write_operation',
  traits: { running: 'Preparing a change', isEvidence: true, isPrivate: true, takesHandle: true, shownAs: 'change' },
  hints: { role: 'write', brief: 'Call a write operation. Arguments: operationId, parameters, body.' },
  attempt: 'a change',
  offer(context) {
    // Another connection may need the tool where the console is read only. The gate refuses the console's writes.
    if (context.session.installation.writeMode === 'read_only' && !context.integrations?.others.length)
      return undefined;
    return withInput({
      description:
        'Call an operation that creates, changes, starts or deletes something. Leave secret values out: the person types them. Inside other text, write [typed on the card].',
      input: callArgumentsFor(context),
      prepare: (input, signal, { callId }) => prepareOperation(context, 'write', input, signal, callId),
    });
  },
};
