import { ValueChecker } from '../../../catalog/arguments/check-value.ts';
import { unquoted } from '../../../catalog/arguments/exact-json.ts';
import { PlacedArguments, refuseCall } from '../../../catalog/arguments/place-arguments.ts';
import { namedPage, type Paging, pagingIn } from '../../../catalog/pages/next-page.ts';
import { findList } from '../../../catalog/results/find-list.ts';
import { shapeOf } from '../../../catalog/schema.ts';
import { nearestAmong } from '../../../catalog/search.ts';
import { phraseOf } from '../../../catalog/words.ts';
import type { Effect, Outcome, SecretSlot, TypedSecrets } from '../../../domain/effect.ts';
import { Failure } from '../../../domain/failure.ts';
import { isJsonObject, type JsonObject, objectAt } from '../../../domain/json.ts';
import { isSecretName } from '../../../domain/secrets.ts';
import { outcomeOf } from '../../../graphql/answer.ts';
import { type GraphqlOperation, subjectOf } from '../../../graphql/catalog.ts';
import { type BuiltDocument, buildDocument } from '../../../graphql/document.ts';
import { accessByName, isAboutSecrets } from '../../../graphql/rules.ts';
import { guardsOf, type OperationRule, ruleFor, stricter } from '../../../profiles/rules.ts';
import { type Reach, refuseNames, refuseOtherProjects, withinProject } from '../calls/boundaries.ts';
import { rulingByArguments } from '../calls/ruling.ts';
import { fillSecrets, maskSecrets } from '../calls/secret-fields.ts';
import type { ConsoleSession } from '../session.ts';
import { doubtSchema } from './find-schema.ts';

export type GraphqlEffect = Effect & {
  /** The call in its normal form, with no secret's value in it. The document is built from it anew for each use. */
  request: { call: { body: JsonObject }; fields?: string; slots: SecretSlot[] };
};

const ROUTE = /^\s*(query|mutation)\s+(\w+)\s*$/i;
const CONNECTION_PAGE = 50;
const LOG = /(?<!audit )\blogs?\b/;
const MAX_LOG_PAGES = 30;
const MAX_INPUT_DEPTH = 6;

export const isGraphqlRoute = (id: string): boolean => ROUTE.test(id);
export const isGraphql = (effect: Effect): effect is GraphqlEffect => isGraphqlRoute(effect.operation);

/** By its route, or by its bare name where only one has that. */
export function findGraphql({ graphql }: ConsoleSession, id: string): GraphqlOperation | undefined {
  const [, kind, name = id.trim()] = ROUTE.exec(id) ?? [];
  const found = graphql?.operations.filter((one) => one.name === name && (!kind || one.kind === kind.toLowerCase()));
  return found?.length === 1 ? found[0] : undefined;
}

/** A hidden operation gets the same answer as one that does not exist. */
export function requireGraphql(session: ConsoleSession, id: string): GraphqlOperation {
  const found = findGraphql(session, id);
  if (found && found.access !== 'hidden') return found;
  const nearest = nearestAmong(session.graphql?.operations ?? [], id).map(({ route }) => route);
  const guess = nearest.length > 0 ? ` The nearest: ${nearest.join(', ')}.` : '';
  throw new Failure('no_operation', `There is no operation "${id}".${guess} Find one with list_operations.`);
}

export const schemasOf = ({ graphql }: ConsoleSession): JsonObject => graphql?.document ?? {};

/** Names of fields that hold a secret here, besides those that say so themselves. */
export function secretNamesOf({ name }: GraphqlOperation, { secretFields = [] }: OperationRule): string[] {
  return [...secretFields.map((field) => field.replace(/^.*\./, '')), ...(isAboutSecrets(name) ? ['value'] : [])];
}

/** The secret arguments that a card offers even when the call leaves them out, within each object that it has. */
function* secretSlots(
  document: JsonObject,
  schema: JsonObject,
  value: unknown,
  names: string[],
  at: string[] = [],
): Generator<SecretSlot> {
  const { properties, required } = shapeOf(document, schema);
  for (const [name, inner] of properties) {
    const given = objectAt(value)[name];
    const isText = shapeOf(document, inner).types.every((type) => type === 'string');
    if (isText && (isSecretName(name) || names.includes(name))) {
      yield { field: [...at, name].join('.'), required: required.has(name) };
    } else if (at.length < MAX_INPUT_DEPTH && (isJsonObject(given) || (given === undefined && required.has(name)))) {
      yield* secretSlots(document, inner, given, names, [...at, name]);
    }
  }
}

function withoutSecrets(
  session: ConsoleSession,
  operation: GraphqlOperation,
  body: JsonObject,
): ReturnType<typeof maskSecrets> {
  if (operation.access === 'read') return { body, slots: [] };
  const names = secretNamesOf(operation, ruleFor(session.profile, operation));
  return maskSecrets(body, [...secretSlots(schemasOf(session), operation.input, body, names)], names);
}

function checkedBody({ session, project }: Reach, operation: GraphqlOperation, given: JsonObject): JsonObject {
  const { route, input, access } = operation;
  const document = schemasOf(session);
  const names = [...shapeOf(document, input).properties.keys()];
  const placed = new PlacedArguments({ route, names: { path: [], query: [], header: [], body: names } }, [given]);
  const written = unquoted(placed.body ?? {});
  if (!isJsonObject(written)) refuseCall(route, ['body must be an object of arguments.']);
  const parameter = session.profile?.project?.parameter;
  const isConnection = access === 'read' && names.includes('first') && names.includes('after');
  // A call that leaves the project out would reach all of them, and a connection often demands a page's size.
  const implied = {
    ...(parameter && project && names.includes(parameter) && { [parameter]: project }),
    ...(isConnection && !written.last && { first: CONNECTION_PAGE }),
  };
  const { body } = withoutSecrets(session, operation, { ...implied, ...written });
  const { value, problems } = new ValueChecker(document).check(body, input, 'body');
  if (placed.problems.length + problems.length > 0) refuseCall(route, [...placed.problems, ...problems]);
  return objectAt(value);
}

export function documentFor(
  { profile }: ConsoleSession,
  operation: GraphqlOperation,
  body: JsonObject,
  fields?: string,
): BuiltDocument {
  if (operation.source === 'page') {
    if (fields) refuseCall(operation.route, ['It gives the fields that the page asks for. Leave fields out.']);
    return { text: operation.text, innerArguments: [], innerActs: [], droppedAliases: false };
  }
  if (fields) return buildDocument(operation, body, fields);
  try {
    return buildDocument(operation, body, ruleFor(profile, operation).selection);
  } catch {
    // A console's new version may lack a field that its profile asks for.
    return buildDocument(operation, body);
  }
}

/** An argument that a rule does not know may change what the call does, so the rule then keeps only its cautions. */
export function ruleOfCall({ profile }: ConsoleSession, operation: GraphqlOperation, body: JsonObject): OperationRule {
  const rule = ruleFor(profile, operation);
  const { knows, secretFields, refusal, reads } = rule;
  if (!knows || Object.keys(body).every((name) => knows.includes(name))) return rule;
  const when = guardsOf(rule);
  const atLeast = accessByName(operation.kind, operation.name) === 'write' ? 'write' : 'confirm';
  return {
    secretFields,
    refusal,
    ...(operation.kind === 'mutation' && { atLeast }),
    ...(when.length > 0 && { when, reads }),
  };
}

export function phraseFor({ kind, name }: GraphqlOperation): string {
  const subject = subjectOf(name.replace(/(Query|Mutation)$/, '')) || name;
  return kind === 'query' ? `Read ${subject}` : subject.replace(/^./, (first) => first.toUpperCase());
}

/** Every GraphQL request to a console starts here, the gate's own reads too. Throws what is wrong with the call. */
export function graphqlEffect(reach: Reach, operation: GraphqlOperation, call: JsonObject): GraphqlEffect {
  const { session } = reach;
  const { fields: asked, variables, ...given } = call;
  const parts = [asked ?? []].flat();
  if (parts.some((one) => typeof one !== 'string')) {
    refuseCall(operation.route, ['fields must be text, such as "id name owner { name }".']);
  }
  const fields = parts.join(' ').trim() || undefined;
  const checked = checkedBody(reach, operation, { ...given, body: given.body ?? variables });
  // The check repairs near misses, such as an object sent as text, which may bring more secrets to light.
  const { body: masked, slots } = withoutSecrets(session, operation, checked);
  const body = objectAt(masked);
  const { innerArguments, innerActs } = documentFor(session, operation, body, fields);
  refuseNames(session, [body, innerArguments]);
  refuseOtherProjects(reach, [body, innerArguments]);
  if (maskSecrets(innerArguments, [], []).slots.length > 0)
    refuseCall(operation.route, ['A secret can go only in body.']);
  const rule = ruleOfCall(session, operation, body);
  const ruling = rulingByArguments(operation, rule, { body });
  const mustAsk = innerActs.length > 0 || slots.some(({ required }) => required);
  return {
    kind: 'call',
    connectionId: session.installation.id,
    ...(mustAsk ? { access: stricter('confirm', ruling.access), routine: false } : ruling),
    operation: operation.route,
    title: rule.title ?? phraseFor(operation),
    request: { call: { body }, ...(fields && { fields }), slots },
  };
}

/** A log's cause is at its end, so a call that sets no limit reads on from the console's first page. */
async function wholeLog(
  ask: (values: JsonObject) => Promise<Outcome>,
  first: JsonObject,
  paging: Paging,
): Promise<Outcome> {
  const earlier: unknown[][] = [];
  let [body, outcome] = [first, await ask(first)];
  if (paging.limit && first[paging.limit.name] != null) return outcome;
  for (let list = findList(outcome.data); outcome.status === 'done' && list; list = findList(outcome.data)) {
    const next = list.hasMore && earlier.length < MAX_LOG_PAGES && namedPage({ body }, list, paging, undefined);
    if (!next) {
      for (const row of [...earlier.flat(), ...list.items.splice(0)]) list.items.push(row);
      break;
    }
    earlier.push(list.items);
    body = objectAt(next.body);
    outcome = await ask(body);
  }
  return outcome;
}

export async function sendGraphql(
  reach: Reach,
  effect: GraphqlEffect,
  signal: AbortSignal,
  secrets: TypedSecrets,
): Promise<Outcome> {
  const { session } = reach;
  const operation = requireGraphql(session, effect.operation);
  const { call, fields, slots } = effect.request;
  const variables = objectAt(fillSecrets(call.body, slots, secrets));
  const isLog = effect.access === 'read' && LOG.test(phraseOf(operation.name));
  const ask = async (values: JsonObject): Promise<Outcome> => {
    const { text } = documentFor(session, operation, values, fields);
    const payload = { query: text, operationName: operation.name, variables: values };
    const answer = await session.post(payload, effect.access, signal);
    // The document fitted the schema as it was read, so the console has changed.
    if ([400, 404].includes(answer.httpStatus ?? 0)) doubtSchema(session.installation);
    return outcomeOf(operation, answer);
  };
  const outcome = await (isLog
    ? wholeLog(ask, variables, pagingIn(schemasOf(session), [], operation.input))
    : ask(variables));
  // The page's own selection is sent whole, and may reach into a store of secrets.
  const inPage = operation.source === 'page' && isAboutSecrets(operation.text) ? ['value'] : [];
  const secretFields = [...secretNamesOf(operation, ruleFor(session.profile, operation)), ...inPage];
  return { ...(effect.access === 'read' ? withinProject(reach, outcome) : outcome), secretFields };
}
