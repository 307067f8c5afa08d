import { shapeOf } from '../catalog/schema.ts';
import { isForbidden } from '../connections/console/calls/boundaries.ts';
import type { ConsoleSession } from '../connections/console/session.ts';
import type { Operation } from '../openapi/operation.ts';
import { allowsRole, ruleFor } from '../profiles/rules.ts';
import type { ToolContext } from './define-tool.ts';

/** Why this person is not offered an operation, if they are not. The gate and the console decide what runs. */
export function whyUnusable({ session, identity }: ToolContext, operation: Operation): string | undefined {
  if (operation.access !== 'read' && session.installation.writeMode === 'read_only') {
    return 'this console is set to read only';
  }
  const isAllowed = allowsRole(ruleFor(session.profile, operation), identity.role);
  return isAllowed ? undefined : `the ${identity.role} role cannot use it`;
}

/** Says how many of a search's best matches are for other roles, so that the model can tell the person whom to ask. */
export function beyondRole({ session, identity }: ToolContext, matches: readonly Operation[]): string[] {
  const rules = matches.map((operation) => ruleFor(session.profile, operation));
  const lacking = rules.filter((rule) => rule.roles?.length && !allowsRole(rule, identity.role));
  return [...Map.groupBy(lacking, ({ roles = [] }) => roles.join(' or '))].map(
    ([roles, { length }]) =>
      `${length} ${length === 1 ? 'match needs' : 'matches need'} the ${roles} role. This person's is ${identity.role}.`,
  );
}

/** A model that reads of a parameter tries it, and the call would only be refused. */
export function withoutForbidden(session: ConsoleSession, operation: Operation): Operation {
  const parameters = operation.parameters.filter(({ name }) => !isForbidden(session, name));
  const { body } = operation;
  if (!body) return { ...operation, parameters };
  const { properties, required, variants, keywords } = shapeOf(session.catalog.document, body.schema);
  const allowed = [...properties].filter(([name]) => !isForbidden(session, name));
  if (allowed.length === properties.size) return { ...operation, parameters };
  const schema = {
    ...keywords,
    type: 'object',
    properties: Object.fromEntries(allowed),
    required: [...required],
    oneOf: variants,
  };
  return { ...operation, parameters, body: { ...body, schema } };
}
