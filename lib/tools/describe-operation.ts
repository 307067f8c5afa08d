import { describeOperation as describe } from '../catalog/describe.ts';
import { requireOperation } from '../connections/console/calls/prepare-call.ts';
import { Failure } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';
import { whyUnusable, withoutForbidden } from './usable-operations.ts';

export const describeOperation: ToolDefinition = {
  name: 'describe_operation',
  traits: { running: 'Looking up an operation', isEvidence: false, isPrivate: false },
  hints: { brief: "Get an operation's parameters. Arguments: operationId." },
  offer(context) {
    return withInput({
      description: "Get an operation's parameters, body and response. part expands what was folded.",
      input: z.object({ operationId: z.string(), part: z.string().optional() }),
      prepare({ operationId, part }) {
        const { session } = context;
        const operation = requireOperation(session, operationId);
        const reason = whyUnusable(context, operation);
        if (reason) throw new Failure('refused', `${operation.route} is not available: ${reason}.`);
        const output = describe(session.catalog, withoutForbidden(session, operation), part);
        return { result: { status: 'done', title: `Looked up ${operation.route}`, output } };
      },
    });
  },
};
