import { describeOperation as describe } from '../catalog/describe.ts';
import type { Operation } from '../catalog/operation.ts';
import { shapeOf } from '../catalog/schema.ts';
import { isForbidden } from '../connections/console/calls/boundaries.ts';
import { requireOperation } from '../connections/console/calls/prepare-call.ts';
import type { ConsoleSession } from '../connections/console/session.ts';
import { Failure } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { defineTool, type ToolFactory } from './define-tool.ts';
import { whyUnusable } from './usable-operations.ts';

/** A model that reads of a parameter tries it, and the call would only be refused. */
function withoutForbidden(session: ConsoleSession, operation: Operation): Operation {
  const parameters = operation.parameters.filter(({ name }) => !isForbidden(session, name));
  const { body } = operation;
  if (!body) return { ...operation, parameters };
  const { properties, required, keywords } = shapeOf(session.catalog.document, body.schema);
  const allowed = [...properties].filter(([name]) => !isForbidden(session, name));
  if (allowed.length === properties.size) return { ...operation, parameters };
  const schema = { ...keywords, type: 'object', properties: Object.fromEntries(allowed), required: [...required] };
  return { ...operation, parameters, body: { ...body, schema } };
}

export const describeOperation: ToolFactory = (context) =>
  defineTool({
    name: 'describe_operation',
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
