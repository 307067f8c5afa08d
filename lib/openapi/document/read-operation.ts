import type { References } from '../../catalog/schema/references.ts';
import type { SchemaTable } from '../../catalog/schema/table.ts';
import { accessSchema } from '../../domain/effect.ts';
import { type JsonObject, listAt, objectAt, ownField, textAt, textsAt } from '../../domain/json.ts';
import { z } from '../../domain/zod.ts';
import type { Operation } from '../operation.ts';
import { PLACEHOLDER } from '../path-template.ts';
import { PLACES, readBody, readParameters, readResponse } from './payloads.ts';

/** What reading one document shares among its operations. */
export interface Reader {
  root: JsonObject;
  /** The document's own server. */
  server?: string;
  references: References;
  schemas: SchemaTable;
  sharedValues: Map<string, unknown>;
}

const MAX_SUMMARY = 300;
const MAX_DESCRIPTION = 1500;

const hintsSchema = z
  .object({
    access: accessSchema,
    routine: z.boolean(),
    sentence: z.string().max(500),
    verb: z.string().max(40),
    title: z.string().max(120),
  })
  .partial();

function readHints({ references }: Reader, route: string, source: unknown): Pick<Operation, 'hints'> {
  if (source === undefined) return {};
  const { data, error } = hintsSchema.safeParse(source);
  if (data) return { hints: data };
  const [issue] = error.issues;
  references.warnings.add(`${route}: ${['x-copilot', ...(issue?.path ?? [])].join('.')}: ${issue?.message}.`);
  // A mistyped title must not undo the `hidden` beside it.
  const access = z.object({ access: accessSchema }).safeParse(source);
  return access.success ? { hints: access.data } : {};
}

/** Each server's address, with its variables at their defaults. */
export function readServers({ servers }: JsonObject): string[] {
  return listAt(servers)
    .map(objectAt)
    .flatMap(({ url, variables }) => {
      if (typeof url !== 'string') return [];
      return url.replace(PLACEHOLDER, (_, name: string) => {
        const variable = objectAt(ownField(variables, name));
        return textAt(variable.default ?? listAt(variable.enum)[0]);
      });
    });
}

function ownServers({ server = '/' }: Reader, source: JsonObject, item: JsonObject): Pick<Operation, 'servers'> {
  const servers = [source, item].map(readServers).find((some) => some.length > 0);
  return servers && !servers.includes(server) ? { servers } : {};
}

function unsupportedIn(
  { references }: Reader,
  source: JsonObject,
  parameters: JsonObject[],
): Pick<Operation, 'unsupported'> {
  const inParameters = parameters.flatMap(({ $ref, name, in: place, items, type }) => {
    if ($ref) return `the missing parameter ${textAt($ref)}`;
    if (![...PLACES, 'body', 'formData'].includes(textAt(place)))
      return `${textAt(place) || 'the'} parameter ${textAt(name)}`;
    return type === 'array' && objectAt(items).type === 'array' ? `lists within ${textAt(name)}` : [];
  });
  const inParts = Object.values(objectAt(references.follow(source.requestBody).content))
    .flatMap((media) => Object.entries(objectAt(objectAt(media).encoding)))
    .flatMap(([name, encoding]) => (objectAt(encoding).headers ? `headers on the part ${name}` : []));
  const hasCallbacks = Object.keys(objectAt(source.callbacks)).length > 0;
  const unsupported = [...inParameters, ...inParts, ...(hasCallbacks ? ['receiving its callbacks'] : [])];
  return unsupported.length > 0 ? { unsupported } : {};
}

export function readOperation(reader: Reader, path: string, key: string, item: JsonObject): Omit<Operation, 'access'> {
  const method = key.toUpperCase();
  const route = `${method} ${path}`;
  const source = reader.references.follow(item[key]);
  const declared = [...listAt(item.parameters), ...listAt(source.parameters)].map((one) =>
    reader.references.follow(one),
  );
  // An operation's parameter replaces the path's of the same name and place.
  const parameters = [...new Map(declared.map((one) => [`${textAt(one.in)} ${textAt(one.name)}`, one])).values()];
  const body = readBody(reader, source, parameters, method);
  return {
    id: textAt(source.operationId) || route,
    route,
    method,
    path,
    summary: textAt(source.summary ?? item.summary, MAX_SUMMARY),
    description: textAt(source.description ?? item.description, MAX_DESCRIPTION),
    tags: textsAt([source.tags].flat()),
    parameters: readParameters(reader, path, parameters),
    ...(body && { body }),
    ...readResponse(reader, source),
    ...ownServers(reader, source, item),
    ...unsupportedIn(reader, source, parameters),
    ...(source.deprecated === true && { deprecated: true }),
    ...readHints(reader, route, source['x-copilot'] ?? item['x-copilot']),
    ...(typeof source.$ref === 'string' && { unresolved: source.$ref }),
  };
}
