import {
  buildClientSchema,
  buildSchema,
  type GraphQLArgument,
  type GraphQLInputField,
  type GraphQLNamedType,
  type GraphQLSchema,
  type GraphQLType,
  getNamedType,
  type IntrospectionQuery,
  isAbstractType,
  isEnumType,
  isInputObjectType,
  isListType,
  isNonNullType,
  isRequiredArgument,
  isScalarType,
  isUnionType,
} from 'graphql';
import { describeOutline } from '../catalog/describe.ts';
import type { OperationSummary, SearchRequest } from '../catalog/operation.ts';
import { SCHEMA_PREFIX, shapeOf } from '../catalog/schema.ts';
import { buildIndex, fieldWords, type OperationIndex } from '../catalog/search/operation-index.ts';
import { searchAmong } from '../catalog/search.ts';
import { wordingOf } from '../catalog/wording.ts';
import { brief, phraseOf } from '../catalog/words.ts';
import { Failure, toProblem } from '../domain/failure.ts';
import { type JsonObject, objectAt } from '../domain/json.ts';
import { accessOf, type Field, fieldsIn, isErrorType, type Kind, revealsSecret } from './rules.ts';

interface Common extends OperationSummary {
  kind: Kind;
  name: string;
  /** Its arguments and its result as JSON Schemas, whose references resolve against the catalog's `document`. */
  input: JsonObject;
  output: JsonObject;
}

export interface RootField extends Common {
  source: 'schema';
  schema: GraphQLSchema;
  field: Field;
}

/** One of the page's own operations, which is sent as the page wrote it. */
export interface PageOperation extends Common {
  source: 'page';
  text: string;
  /** The names of the root fields that it calls. */
  roots: string[];
}

export type GraphqlOperation = RootField | PageOperation;

export interface GraphqlCatalog {
  operations: GraphqlOperation[];
  document: JsonObject;
}

const SUMMARY_LENGTH = 160;
export const SCALARS: Record<string, JsonObject> = {
  Int: { type: 'integer' },
  Float: { type: 'number' },
  Boolean: { type: 'boolean' },
  String: { type: 'string' },
  ID: { type: 'string' },
};

function jsonSchemaOf(type: GraphQLType): JsonObject {
  const inner = isNonNullType(type) ? type.ofType : type;
  const { name } = getNamedType(type);
  const own = isListType(inner)
    ? { type: 'array', items: jsonSchemaOf(inner.ofType) }
    : (SCALARS[name] ?? { $ref: SCHEMA_PREFIX + name });
  return inner === type ? { ...own, nullable: true } : own;
}

function inputOf(fields: readonly (GraphQLArgument | GraphQLInputField)[]): JsonObject {
  const properties = fields.map(({ name, type, description, deprecationReason }) => [
    name,
    { ...jsonSchemaOf(type), ...(description && { description }), ...(deprecationReason && { deprecated: true }) },
  ]);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: fields.filter((one) => isRequiredArgument(one as GraphQLArgument)).map(({ name }) => name),
    additionalProperties: false,
  };
}

/** The members of a union or an interface that are results, where others are errors. */
export function resultsOf(schema: GraphQLSchema, type: GraphQLNamedType): readonly GraphQLNamedType[] {
  const members = isAbstractType(type) ? schema.getPossibleTypes(type) : [type];
  const results = members.filter((member) => !isErrorType(member));
  return results.length > 0 ? results : members;
}

function definitionOf(schema: GraphQLSchema, type: GraphQLNamedType, members: ReadonlySet<string>): JsonObject {
  if (isScalarType(type)) return { description: type.description ?? type.name };
  if (isEnumType(type)) return { type: 'string', enum: type.getValues().map(({ name }) => name) };
  if (isInputObjectType(type)) return inputOf(Object.values(type.getFields()));
  if (isUnionType(type)) return { oneOf: resultsOf(schema, type).map(({ name }) => ({ $ref: SCHEMA_PREFIX + name })) };
  const properties = fieldsIn(type)
    .filter((field) => !revealsSecret(type.name, field))
    .map(({ name, type: result, args, description }) => {
      const takes = args.length > 0 ? `Takes (${args.map((one) => `${one.name}: ${one.type}`).join(', ')}). ` : '';
      return [name, { ...jsonSchemaOf(result), description: takes + (description ?? '') }];
    });
  const named = members.has(type.name) ? [['__typename', { enum: [type.name] }]] : [];
  return { type: 'object', properties: Object.fromEntries([...named, ...properties]) };
}

/** Each root field of queries and mutations is an operation. A subscription is a stream, so it is none. */
export function catalogOf(schema: GraphQLSchema): GraphqlCatalog {
  const types = Object.values(schema.getTypeMap()).filter(({ name }) => !name.startsWith('__'));
  const members = new Set(types.filter(isUnionType).flatMap((union) => union.getTypes().map(({ name }) => name)));
  const schemas = Object.fromEntries(types.map((type) => [type.name, definitionOf(schema, type, members)]));
  const roots = { query: schema.getQueryType(), mutation: schema.getMutationType() };
  const operations = (['query', 'mutation'] as const).flatMap((kind) =>
    fieldsIn(roots[kind] ?? undefined).map((field): RootField => {
      const { name, description } = field;
      const route = `${kind} ${name}`;
      return {
        source: 'schema',
        id: route,
        route,
        kind,
        name,
        summary: brief(description, SUMMARY_LENGTH),
        description: description ?? '',
        tags: [],
        access: accessOf(kind, field),
        deprecated: Boolean(field.deprecationReason),
        input: inputOf(field.args),
        output: jsonSchemaOf(field.type),
        schema,
        field,
      };
    }),
  );
  return { operations, document: { components: { schemas } } };
}

/** A server that limits a query's depth cuts the types of lists within lists short. They are taken for text. */
function withWholeTypes(_key: string, value: unknown): unknown {
  const { kind, ofType } = objectAt(value);
  const isCut = (kind === 'LIST' || kind === 'NON_NULL') && !ofType;
  return isCut ? { kind, ofType: { kind: 'SCALAR', name: 'String' } } : value;
}

/** Reads an introspection result, with or without its `data`, or a schema in GraphQL's own language. */
export function parseSchema(text: string): GraphQLSchema {
  try {
    if (!text.trimStart().startsWith('{')) return buildSchema(text, { assumeValid: true });
    const result = JSON.parse(text, withWholeTypes);
    return buildClientSchema((result.data ?? result) as IntrospectionQuery, { assumeValid: true });
  } catch (error) {
    throw new Failure('bad_input', `This GraphQL schema cannot be read: ${brief(toProblem(error).message, 300)}`);
  }
}

export function isGraphqlSchema(text: string): boolean {
  if (text.trimStart().startsWith('{')) return /^\{\s*("data"\s*:\s*\{\s*)?"__schema"/.test(text.trimStart());
  // A description in an OpenAPI document may quote a schema.
  return /^[ \t]{0,8}(schema|type \w+)( [^\n:{]{0,200})?\{/m.test(text) && !/^["']?(openapi|swagger)["']?:/m.test(text);
}

/** What a root field is about: `run` for `runOrError`, `getRun` and `runById`. */
export const subjectOf = (name: string): string =>
  phraseOf(name).replace(/^(get|fetch|find) | (or error|by \w+)$/g, '');

function indexOf({ operations, document }: GraphqlCatalog): OperationIndex<GraphqlOperation> {
  return buildIndex(operations, (operation) => {
    const subject = subjectOf(operation.name);
    const isRead = operation.access === 'read';
    // As in a path, the thing comes after what holds it: `logsForRun` is a run's logs.
    const names = subject.split(/ (?:for|of|in) /).reverse();
    const wording = wordingOf(operation, names, isRead && !names.at(-1)?.endsWith('s'));
    return {
      ...wording,
      sentence: wording.sentence || subject,
      inputs: fieldWords(document, operation.input),
      outputs: isRead ? fieldWords(document, operation.output) : '',
    };
  });
}

const indexes = new WeakMap<GraphqlCatalog, OperationIndex<GraphqlOperation>>();

export function searchGraphql(catalog: GraphqlCatalog, request: SearchRequest): GraphqlOperation[] {
  return searchAmong(catalog.operations, request, () => {
    const index = indexes.get(catalog) ?? indexOf(catalog);
    indexes.set(catalog, index);
    return index;
  });
}

const FIELDS_NOTE = 'The main fields come back, unless fields gives a selection such as "id name owner { name }".';

export function describeGraphql(document: JsonObject, operation: GraphqlOperation, part?: string): string {
  const { input, output, source } = operation;
  const sections = new Map([
    ['body', input],
    ['response', output],
  ]);
  if (shapeOf(document, input).properties.size === 0) sections.delete('body');
  const notes = source === 'schema' ? [FIELDS_NOTE] : [];
  return describeOutline({ operation, document, sections, use: 'request', resources: ['input'], notes }, part);
}
