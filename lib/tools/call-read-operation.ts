import { prepareCall } from '../connections/console/calls/prepare-call.ts';
import { z } from '../domain/zod.ts';
import { callArgumentsSchema } from './call-arguments.ts';
import { countRead } from './count-read.ts';
import { defineTool, type ToolFactory } from './define-tool.ts';
import { saveRead } from './workspace/save-read.ts';

const plainInput = callArgumentsSchema.extend({
  select: z.string().optional().describe('JMESPath over the whole response'),
  countOnly: z.boolean().optional().describe('Total of all pages, no rows'),
});
const savingInput = plainInput.extend({
  saveAs: z.string().optional().describe('File to get all pages, as one JSON array, for run_script'),
});

export const callReadOperation: ToolFactory = (context) => {
  const { session, run, identity, workspace } = context;
  return defineTool({
    name: 'call_read_operation',
    description: 'Call an operation that only reads.',
    input: workspace ? savingInput : plainInput,
    prepare({ saveAs, countOnly, ...input }, _signal, { callId }) {
      if (saveAs) return saveRead(context, input, String(saveAs), callId);
      if (countOnly) return countRead(context, input);
      return prepareCall({ session, project: run.owner.project }, 'read', input, identity.role);
    },
  });
};
