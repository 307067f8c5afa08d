import { accessSchema } from '../../domain/effect.ts';
import type { JsonObject } from '../../domain/json.ts';
import { z } from '../../domain/zod.ts';
import type { Operation } from '../operation.ts';
import { listAt, textAt, textsAt } from './fields.ts';
import { readParameters } from './parameters.ts';
import { readBody, readResponse } from './payloads.ts';
import type { References } from './references.ts';
import type { SchemaTable } from './schema-table.ts';

/** What reading one document shares among its operations. */
export interface Reader {
  root: JsonObject;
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

export function readOperation(reader: Reader, path: string, key: string, item: JsonObject): Omit<Operation, 'access'> {
  const method = key.toUpperCase();
  const route = `${method} ${path}`;
  const source = reader.references.follow(item[key]);
  const declared = [...listAt(item.parameters), ...listAt(source.parameters)].map((one) =>
    reader.references.follow(one),
  );
  // An operation's parameter replaces the path's of the same name and place.
  const parameters = [...new Map(declared.map((one) => [`${textAt(one.in)} ${textAt(one.name)}`, one])).values()];
  const body = readBody(reader, source, parameters);
  return {
    id: textAt(source.operationId) || route,
    route,
    method,
    path,
    summary: textAt(source.summary ?? item.summary, MAX_SUMMARY),
    description: textAt(source.description, MAX_DESCRIPTION),
    tags: textsAt([source.tags].flat()),
    parameters: readParameters(reader, path, parameters),
    ...(body && { body }),
    ...readResponse(reader, source),
    ...(source.deprecated === true && { deprecated: true }),
    ...readHints(reader, route, source['x-copilot'] ?? item['x-copilot']),
    ...(typeof source.$ref === 'string' && { unresolved: source.$ref }),
  };
}
