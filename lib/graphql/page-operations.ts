// Where a console does not answer introspection, the operations that its own page sends are all that is known.
import {
  type DocumentNode,
  type FieldNode,
  Kind,
  type OperationDefinitionNode,
  parse,
  print,
  type SelectionSetNode,
  type TypeNode,
  visit,
} from 'graphql';
import { phraseOf } from '../catalog/words.ts';
import { isJsonObject, type JsonObject } from '../domain/json.ts';
import { isSecretName } from '../domain/secrets.ts';
import { type GraphqlCatalog, type PageOperation, SCALARS } from './catalog.ts';
import { accessByName } from './rules.ts';

const MAX_TOKENS = 20_000;
const MAX_OUTLINE_DEPTH = 4;

interface Parsed {
  document: DocumentNode;
  operation: OperationDefinitionNode;
  name: string;
}

function parseNamed(text: string): Parsed | undefined {
  try {
    const document = parse(text, { maxTokens: MAX_TOKENS, noLocation: true });
    const [operation, ...others] = document.definitions.filter((one) => one.kind === Kind.OPERATION_DEFINITION);
    const name = operation?.name?.value;
    return name && others.length === 0 && operation.operation !== 'subscription'
      ? { document, operation, name }
      : undefined;
  } catch {
    return undefined;
  }
}

/** A request's document as it may be stored: one named operation, with no comment and no text of anybody's in it. */
export function shapeOfDocument(text: string): { name: string; text: string } | undefined {
  const parsed = parseNamed(text);
  if (!parsed) return undefined;
  const texts: string[] = [];
  visit(parsed.document, { StringValue: ({ value }) => void texts.push(value) });
  return texts.some(Boolean) ? undefined : { name: parsed.name, text: print(parsed.document) };
}

/** The fields of some selection sets, through their fragments. */
function fieldsWithin({ definitions }: DocumentNode, sets: readonly (SelectionSetNode | undefined)[]): FieldNode[] {
  const fragments = definitions.filter((one) => one.kind === Kind.FRAGMENT_DEFINITION);
  const open = new Set(sets);
  const fields: FieldNode[] = [];
  for (const set of open) {
    for (const node of set?.selections ?? []) {
      if (node.kind === Kind.FIELD) fields.push(node);
      else if (node.kind === Kind.INLINE_FRAGMENT) open.add(node.selectionSet);
      else open.add(fragments.find(({ name }) => name.value === node.name.value)?.selectionSet);
    }
  }
  return fields;
}

const innerSets = (nodes: FieldNode[]): SelectionSetNode[] => nodes.flatMap(({ selectionSet }) => selectionSet ?? []);

function outlineOf(document: DocumentNode, sets: SelectionSetNode[], depth = 0): JsonObject {
  if (sets.length === 0 || depth > MAX_OUTLINE_DEPTH) return {};
  const fields = [...Map.groupBy(fieldsWithin(document, sets), ({ name }) => name.value)];
  const properties = fields.map(([name, nodes]) => [name, outlineOf(document, innerSets(nodes), depth + 1)]);
  return { type: 'object', properties: Object.fromEntries(properties) };
}

function jsonSchemaOf(type: TypeNode): JsonObject {
  if (type.kind === Kind.NON_NULL_TYPE) return { ...jsonSchemaOf(type.type), nullable: false };
  if (type.kind === Kind.LIST_TYPE) return { type: 'array', items: jsonSchemaOf(type.type), nullable: true };
  const { value: name } = type.name;
  return {
    ...(Object.hasOwn(SCALARS, name) ? SCALARS[name] : { description: `Of the type ${name}.` }),
    nullable: true,
  };
}

function operationOf({ document, operation, name }: Parsed): PageOperation {
  const kind = operation.operation === 'query' ? 'query' : 'mutation';
  const fields = fieldsWithin(document, [operation.selectionSet]).filter((one) => one.name.value !== '__typename');
  const roots = [...new Set(fields.map((one) => one.name.value))];
  const variables = operation.variableDefinitions ?? [];
  const accesses = roots.map((root) => accessByName(kind, root));
  const isHidden =
    [...accesses, accessByName(kind, name)].includes('hidden') ||
    fields.some((one) => isSecretName(one.name.value) && !one.selectionSet);
  const route = `${kind} ${name}`;
  return {
    source: 'page',
    id: route,
    route,
    kind,
    name,
    summary: '',
    description: `One of the page's own. It calls: ${roots.map(phraseOf).join(', ')}.`,
    tags: [],
    // Pages also create things as they load, and no schema says what this does.
    access: isHidden ? 'hidden' : accesses.every((one) => one === 'read') ? 'read' : 'confirm',
    input: {
      type: 'object',
      properties: Object.fromEntries(variables.map(({ variable, type }) => [variable.name.value, jsonSchemaOf(type)])),
      required: variables
        .filter(({ type, defaultValue }) => type.kind === Kind.NON_NULL_TYPE && !defaultValue)
        .map(({ variable }) => variable.name.value),
      additionalProperties: false,
    },
    output: outlineOf(document, roots.length === 1 ? innerSets(fields) : [operation.selectionSet]),
    text: print(document),
    roots,
  };
}

export function catalogOfPage(documents: readonly string[]): GraphqlCatalog {
  const operations = documents.flatMap((text) => parseNamed(text) ?? []).map(operationOf);
  return { operations: [...new Map(operations.map((one) => [one.route, one])).values()], document: {} };
}

/** An answer under the schema's names, which redaction goes by. Where two aliases share a field, its name ends each. */
export function withoutAliases({ text }: PageOperation, data: unknown): unknown {
  const { document, operation } = parseNamed(text) as Parsed;
  function rename(value: unknown, sets: SelectionSetNode[]): unknown {
    if (Array.isArray(value)) return value.map((item) => rename(item, sets));
    if (!isJsonObject(value) || sets.length === 0) return value;
    const byKey = Map.groupBy(fieldsWithin(document, sets), ({ alias, name }) => (alias ?? name).value);
    const nameOf = (key: string): string => byKey.get(key)?.[0]?.name.value ?? key;
    const uses = Map.groupBy(Object.keys(value), nameOf);
    const entries = Object.entries(value).map(([key, inner]) => {
      const name = nameOf(key);
      const isShared = key !== name && uses.get(name)?.length !== 1;
      return [isShared ? `${key}_${name}` : name, rename(inner, innerSets(byKey.get(key) ?? []))];
    });
    return Object.fromEntries(entries);
  }
  return rename(data, [operation.selectionSet]);
}
