import { type Checked, ValueChecker } from '../catalog/arguments/check-value.ts';
import { unquoted } from '../catalog/arguments/exact-json.ts';
import {
  choosesRows,
  type Declared,
  MAX_PROBLEMS,
  PlacedArguments,
  refuseCall,
} from '../catalog/arguments/place-arguments.ts';
import type { CallArguments } from '../catalog/operation.ts';
import { fieldsOf, isFile, shapeOf } from '../catalog/schema.ts';
import { isJsonObject, type JsonObject } from '../domain/json.ts';
import { isJsonType, isMergePatch, MULTIPART_TYPE } from './media-type.ts';
import { acceptedBody, type Catalog, type Operation, type Parameter } from './operation.ts';
import { presetOf, settableHeaders, whyWithheld } from './request/headers.ts';
import { decodedOnce } from './request/rivals.ts';

/** A model's arguments as it wrote them. */
export type LooseCall = { parameters?: unknown; body?: unknown } | JsonObject;

const refused = (problem: string): Checked => ({ value: undefined, problems: [problem], cost: 0 });

/** A model that reads "URL-encoded" may encode the value itself. */
function unencoded({ slashes }: Parameter, value: unknown): unknown {
  if (!slashes || slashes === 'kept' || typeof value !== 'string' || value.includes('/')) return value;
  const once = /%252F/i.test(value) ? decodedOnce(value) : value;
  return /%2F/i.test(once) ? decodedOnce(once) : value;
}

function checkParameter(document: JsonObject, parameter: Parameter, value: unknown): Checked | undefined {
  const at = `parameters.${parameter.in}.${parameter.name}`;
  const isNeeded = parameter.required && presetOf(document, parameter) === undefined;
  if (value === undefined || value === null) return isNeeded ? refused(`${at} is required.`) : undefined;
  if (value === '' && parameter.allowEmptyValue) return { value, problems: [], cost: 0 };
  const shape = shapeOf(document, parameter.schema);
  // Generators write `object` for a type that they do not know, such as an enum of the server's own.
  const isOpaque = shape.types.includes('object') && shape.properties.size === 0 && parameter.in === 'path';
  const checked = new ValueChecker(document).check(unencoded(parameter, value), isOpaque ? {} : parameter.schema, at);
  // An empty list vanishes from a URL, which would turn "none of them" into "no filter".
  const isEmpty = Array.isArray(checked.value) && checked.value.length === 0 && parameter.style !== 'json';
  return isEmpty ? refused(`${at} is an empty list. Give it a value or leave it out.`) : checked;
}

function checkBody(document: JsonObject, operation: Operation, given: unknown): Checked | undefined {
  const body = acceptedBody(operation);
  if (!body || (given === undefined && !body.required)) return undefined;
  const shape = shapeOf(document, body.schema);
  if (shape.keywords.unresolved) {
    return refused(`The body cannot be checked: the document's reference ${shape.keywords.unresolved} is missing.`);
  }
  const fields = fieldsOf(document, shape);
  if (given === undefined && fields.size === 0 && !shape.types.includes('object')) return refused('body is required.');
  const value = shape.types.length === 0 && isJsonType(body.mediaType) ? unquoted(given ?? {}) : (given ?? {});
  if (body.mediaType.startsWith(MULTIPART_TYPE) && isJsonObject(value)) {
    const [file] = [...fields].find(([name, field]) => isFile(document, field) && Object.hasOwn(value, name)) ?? [];
    if (file) return refused(`body.${file} is a file, and files cannot be uploaded.`);
  }
  const filters = operation.method === 'DELETE' || choosesRows(operation.path.replace(/^.*\/(?=.)/, ''));
  return new ValueChecker(document).check(value, body.schema, 'body', {
    merges: isMergePatch(body.mediaType),
    filters,
  });
}

function declaredBy(document: JsonObject, operation: Operation): Declared {
  const { route, method, parameters } = operation;
  const named = (...places: string[]) => parameters.filter((one) => places.includes(one.in)).map(({ name }) => name);
  const body = acceptedBody(operation);
  const fields = fieldsOf(document, shapeOf(document, body?.schema ?? {}));
  const header = settableHeaders(document, operation).map(({ name }) => name);
  const noBody = operation.body
    ? `A browser cannot send a body with ${method}. Leave it out.`
    : `${route} takes no body.`;
  return {
    route,
    names: { path: named('path'), query: named('query'), body: [...fields.keys()], header },
    noBody: body ? undefined : noBody,
    withheld: named('header', 'cookie'),
  };
}

/**
 * Returns the call as it will be sent, or throws a `bad_input` failure that lets the model fix it.
 * `inRoute` holds the values that `resolveRoute` found in the route itself.
 */
export function checkCall(
  { document }: Catalog,
  operation: Operation,
  call: LooseCall,
  inRoute: CallArguments = {},
): CallArguments {
  const placed = new PlacedArguments(declaredBy(document, operation), [inRoute, call as CallArguments]);
  const problems = [...placed.problems];
  const parameters: NonNullable<CallArguments['parameters']> = {};
  for (const parameter of operation.parameters) {
    const { in: place, name } = parameter;
    if (place === 'cookie' || whyWithheld(document, parameter)) continue;
    const checked = checkParameter(document, parameter, placed.values[place].get(name));
    if (!checked) continue;
    problems.push(...checked.problems.slice(0, MAX_PROBLEMS));
    parameters[place] = { ...parameters[place], [name]: checked.value };
  }
  const body = checkBody(document, operation, placed.body);
  if (problems.length > 0 || body?.problems.length) {
    const { route, unresolved } = operation;
    const cause = unresolved && `Only its route is known: the document's reference ${unresolved} is missing.`;
    refuseCall(route, problems.concat(body?.problems ?? []), cause);
  }
  return { ...(Object.keys(parameters).length > 0 && { parameters }), ...(body && { body: body.value }) };
}
