import { z } from '../domain/zod.ts';
import { callArgumentsFor, prepareOperation } from './call-arguments.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

/** The read tool, which is declared just before, has spelt these out. */
const AS_FOR_A_READ = { operationId: z.string(), parameters: z.unknown().optional().meta({ type: 'object' }) };

export const callWriteOperation: ToolDefinition = {
  name: 'call_write_operation',
  traits: { running: 'Preparing a change', isEvidence: true, isPrivate: true, takesHandle: true, shownAs: 'change' },
  hints: { role: 'write' },
  attempt: 'a change',
  offer(context) {
    // Another connection may need the tool where the console is read only. The gate refuses the console's writes.
    if (context.session.installation.writeMode === 'read_only' && !context.integrations?.others.length)
      return undefined;
    return withInput({
      description:
        'The same for any change. Leave secrets out: the person types them. Inside other text, write [typed on the card].',
      input: callArgumentsFor(context).extend(AS_FOR_A_READ),
      prepare: (input, signal, { callId }) => prepareOperation(context, 'write', input, signal, callId),
    });
  },
};
