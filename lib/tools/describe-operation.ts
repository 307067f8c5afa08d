import { z } from '../domain/zod.ts';
import { connectionOf } from './call-arguments.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

export const describeOperation: ToolDefinition = {
  name: 'describe_operation',
  traits: { running: 'Looking up an operation', isEvidence: false, isPrivate: false },
  hints: { role: 'extra' },
  offer(context) {
    return withInput({
      description: "Get an operation's parameters, body and response. part expands what was folded.",
      input: z.object({ operationId: z.string(), part: z.string().optional() }),
      async prepare({ operationId: given, part }, signal) {
        const { operations, operationId } = connectionOf(context, given);
        return { result: await operations.describe(operationId, part, signal) };
      },
    });
  },
};
