import {
  type Call,
  type Found,
  findOperation,
  type Operations,
  outlineFields,
  SHOWN_FOR_QUERY,
} from '../../../catalog/operation.ts';
import { pagingIn } from '../../../catalog/pages/next-page.ts';
import { listNames } from '../../../catalog/results/fields.ts';
import { shapeResult } from '../../../catalog/results/shape.ts';
import { shapeOf } from '../../../catalog/schema.ts';
import { phraseOf } from '../../../catalog/words.ts';
import { Failure } from '../../../domain/failure.ts';
import type { JsonObject } from '../../../domain/json.ts';
import {
  describeGraphql,
  type GraphqlCatalog,
  type GraphqlOperation,
  searchGraphql,
} from '../../../graphql/catalog.ts';
import { type AppliedProfile, applyProfile, ruleFor, stricter } from '../../../profiles/rules.ts';
import { factsOf, holds } from '../../../profiles/template.ts';
import type { Reach } from '../calls/boundaries.ts';
import { SHOWN_WITH_ARGUMENTS, whyUnusable } from '../calls/operations.ts';
import { linksIn } from '../calls/prepare-call.ts';
import {
  documentFor,
  findGraphql,
  type GraphqlEffect,
  graphqlEffect,
  isGraphqlRoute,
  requireGraphql,
  schemasOf,
} from './effect.ts';

const SHOWN_ARGUMENTS = 8;

/** Search keeps its index by catalog, so the same inputs must give the same object. */
const ruled = new WeakMap<GraphqlCatalog, { profile?: AppliedProfile; catalog: GraphqlCatalog }>();

/** With the profile's access. What it says of a root field also restricts each page operation that calls the field. */
export function underProfile<Catalog extends GraphqlCatalog>(catalog: Catalog, profile?: AppliedProfile): Catalog {
  const known = ruled.get(catalog);
  if (known && known.profile === profile) return known.catalog as Catalog;
  const operations = applyProfile(catalog, profile).operations.map((operation) => {
    const roots = operation.source === 'page' ? operation.roots : [];
    const rules = roots.map((root) => ruleFor(profile, { route: `${operation.kind} ${root}` }));
    const access = rules.reduce(
      (least, rule) => stricter(stricter(least, rule.access), rule.atLeast),
      operation.access,
    );
    return { ...operation, access };
  });
  const applied = { ...catalog, operations };
  ruled.set(catalog, { profile, catalog: applied });
  return applied;
}

function argumentsOf(document: JsonObject, { input }: GraphqlOperation): string {
  const { properties, required } = shapeOf(document, input);
  const names = [...properties].map(([name, schema]) => {
    // One object that holds all the arguments is a common style.
    const inner = properties.size === 1 ? [...shapeOf(document, schema).properties.keys()] : [];
    return `${name}${required.has(name) ? '' : '?'}${inner.length > 0 ? `: {${listNames(inner, SHOWN_ARGUMENTS)}}` : ''}`;
  });
  const more = names.length > SHOWN_ARGUMENTS ? ', …' : '';
  return names.length > 0 ? `; body: {${names.slice(0, SHOWN_ARGUMENTS).join(', ')}${more}}` : '';
}

function callOf(reach: Reach, operation: GraphqlOperation, effect: GraphqlEffect, select?: string): Call {
  const { session } = reach;
  const rule = ruleFor(session.profile, operation);
  const names = [...shapeOf(schemasOf(session), operation.input).properties.keys()];
  // With every argument listed, a result can name the one that asks for its next page.
  const defaults = Object.fromEntries(names.map((name) => [name, undefined]));
  const paging = { ...pagingIn(schemasOf(session), [], operation.input), defaults };
  const { call, fields } = effect.request;
  return {
    effect,
    title: effect.title,
    arguments: call,
    paging,
    followsPages: true,
    dropsRows: session.profile?.project !== undefined,
    staysOutOfFiles: session.profile?.workspace === false,
    with: ({ body }) => callOf(reach, operation, graphqlEffect(reach, operation, { body, fields }), select),
    present({ status, httpStatus, data }) {
      const isDone = status === 'done';
      const shaping = isDone && { select, ...(!fields && { fields: rule.fields, log: rule.log }) };
      const hadAliases = fields && documentFor(session, operation, call.body, fields).droppedAliases;
      const output = [
        httpStatus && `HTTP ${httpStatus}`,
        hadAliases && 'Aliases are dropped: each field has its own name.',
        shapeResult(data, { name: phraseOf(operation.name), paging, call, ...shaping }),
        rule.advice?.find((one) => holds(one.if, { ...factsOf(call), status: httpStatus ?? null }))?.text,
      ]
        .filter(Boolean)
        .join('\n');
      const links = isDone && rule.links && linksIn(reach, { data, fields: rule.links, call, output });
      return { status, httpStatus, title: effect.title, output, ...(links && { links }) };
    },
  };
}

/** Scores from different catalogs cannot be compared, so their matches take turns. */
function inTurns(...lists: Found[]): Found {
  const rows = lists
    .flatMap(({ operations, hints }) => operations.map((operation, rank) => ({ operation, rank, hint: hints?.[rank] })))
    .sort((a, b) => a.rank - b.rank);
  return {
    operations: rows.map(({ operation }) => operation),
    hints: rows.slice(0, SHOWN_FOR_QUERY).map(({ hint }) => hint ?? ''),
    notes: lists.flatMap(({ notes }) => notes ?? []),
  };
}

/** A console's HTTP operations together with those of its GraphQL, if it has any. */
export function withGraphql(http: Operations, reach: Reach, role?: string): Operations {
  const { session } = reach;
  const isOwn = (id: string): boolean =>
    session.graphql !== undefined &&
    (isGraphqlRoute(id) || (!findOperation(session.catalog.operations, id) && findGraphql(session, id) !== undefined));
  return {
    outline(route) {
      const own = isOwn(route) ? findGraphql(session, route) : undefined;
      return own ? outlineFields(schemasOf(session), own.input, 'body') : http.outline?.(route);
    },
    async search(request, signal) {
      const plain = await http.search(request, signal);
      if (!session.graphql) return plain;
      const operations = searchGraphql(session.graphql, request).filter((one) => !whyUnusable(session, role, one));
      const best = request.query ? operations.slice(0, SHOWN_WITH_ARGUMENTS) : [];
      const own = { operations, hints: best.map((one) => argumentsOf(schemasOf(session), one)) };
      return isOwn(request.query ?? '') ? inTurns(own, plain) : inTurns(plain, own);
    },
    async describe(operationId, part, signal) {
      if (!isOwn(operationId)) return http.describe(operationId, part, signal);
      const operation = requireGraphql(session, operationId);
      const reason = whyUnusable(session, role, operation);
      if (reason) throw new Failure('refused', `${operation.route} is not available: ${reason}.`);
      const output = describeGraphql(schemasOf(session), operation, part);
      return { status: 'done', title: `Looked up ${operation.route}`, output };
    },
    async prepare(asked, kind, signal) {
      const { operationId, select, ...given } = asked;
      if (!isOwn(operationId)) {
        // Some models fill in every argument that a tool declares.
        const { fields, ...plain } = asked;
        return http.prepare(session.graphql && !fields ? plain : asked, kind, signal);
      }
      const operation = requireGraphql(session, operationId);
      const effect = graphqlEffect(reach, operation, given);
      if (kind === 'read' && effect.access !== 'read') {
        throw new Failure('bad_input', `${operation.route} changes something. Use call_write_operation.`);
      }
      return callOf(reach, operation, effect, select);
    },
  };
}
