import { findOperation, type OperationSummary, type Operations, SHOWN_FOR_QUERY } from '../../../catalog/operation.ts';
import { shapeOf } from '../../../catalog/schema.ts';
import { Failure } from '../../../domain/failure.ts';
import { argumentNames, describeOperation, outlineArguments } from '../../../openapi/describe.ts';
import type { Operation } from '../../../openapi/operation.ts';
import { idSources, searchOperations } from '../../../openapi/search.ts';
import { allowsRole, ruleFor } from '../../../profiles/rules.ts';
import type { ConsoleSession } from '../session.ts';
import { isForbidden, type Reach } from './boundaries.ts';
import { prepareCall, requireOperation } from './prepare-call.ts';

export const SHOWN_WITH_ARGUMENTS = 3;

/** Why this person is not offered an operation, if they are not. The gate and the console decide what runs. */
export function whyUnusable(
  session: ConsoleSession,
  role: string | undefined,
  operation: OperationSummary,
): string | undefined {
  if (operation.access !== 'read' && session.installation.writeMode === 'read_only') {
    return 'this console is set to read only';
  }
  const isAllowed = allowsRole(ruleFor(session.profile, operation), role);
  return isAllowed ? undefined : `the ${role} role cannot use it`;
}

/** Says how many of a search's best matches are for other roles, so that the model can tell the person whom to ask. */
function beyondRole(session: ConsoleSession, role: string | undefined, matches: readonly Operation[]): string[] {
  const rules = matches.map((operation) => ruleFor(session.profile, operation));
  const lacking = rules.filter((rule) => rule.roles?.length && !allowsRole(rule, role));
  return [...Map.groupBy(lacking, ({ roles = [] }) => roles.join(' or '))].map(
    ([roles, { length }]) =>
      `${length} ${length === 1 ? 'match needs' : 'matches need'} the ${roles} role. This person's is ${role}.`,
  );
}

/** A model that reads of a parameter tries it, and the call would only be refused. */
function withoutForbidden(session: ConsoleSession, operation: Operation): Operation {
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

/** The first matches name their arguments, and each read that finds an id is named once. */
function hintsOn(session: ConsoleSession, matches: readonly Operation[]): string[] {
  const { operations, document } = session.catalog;
  const named = new Set<string>();
  return matches.map((operation, rank) => {
    const sources = idSources(operations, operation, document).filter(({ route }) => !named.has(route));
    for (const { route } of sources) named.add(route);
    const names = rank < SHOWN_WITH_ARGUMENTS ? argumentNames(document, withoutForbidden(session, operation)) : '';
    const finders = sources.map(({ parameter, route, by }) => `; ${parameter} from ${route}${by ? ` by ${by}` : ''}`);
    return names + finders.join('');
  });
}

/** A console's operations, as they stand for a person in this role. */
export function consoleOperations(reach: Reach, role?: string): Operations {
  const { session } = reach;
  return {
    async search(request) {
      const { catalog, installation } = session;
      const { query, tag, kind } = request;
      const all = searchOperations(catalog.operations, request, catalog.document);
      const operations = all.filter((one) => !whyUnusable(session, role, one));
      const best = query ? all.slice(0, SHOWN_FOR_QUERY) : tag ? all : [];
      const isReadOnly = installation.writeMode === 'read_only' && kind !== 'read';
      return {
        operations,
        hints: query ? hintsOn(session, operations.slice(0, SHOWN_FOR_QUERY)) : [],
        notes: [...beyondRole(session, role, best), ...(isReadOnly ? ['This console is set to read only.'] : [])],
      };
    },
    async describe(operationId, part) {
      const operation = requireOperation(session, operationId);
      const reason = whyUnusable(session, role, operation);
      if (reason) throw new Failure('refused', `${operation.route} is not available: ${reason}.`);
      const output = describeOperation(session.catalog, withoutForbidden(session, operation), part);
      return { status: 'done', title: `Looked up ${operation.route}`, output };
    },
    outline(route) {
      const { operations, document } = session.catalog;
      const operation = findOperation(operations, route);
      if (!operation) return undefined;
      const sources = idSources(operations, operation, document);
      return outlineArguments(document, withoutForbidden(session, operation))
        .filter(({ name }) => name !== session.profile?.project?.parameter)
        .map((one) => ({ ...one, source: sources.find(({ parameter }) => parameter === one.name)?.route }));
    },
    prepare: async (given, kind) => prepareCall(reach, kind, given, role),
  };
}
