import type { Access, Effect } from '../domain/effect.ts';
import { Failure } from '../domain/failure.ts';
import type { WriteMode } from '../domain/installation.ts';
import { isJsonObject, type JsonObject, objectAt } from '../domain/json.ts';
import { slotsIn } from '../domain/secret-slots.ts';
import { isSecretName, TYPED_ON_CARD } from '../domain/secrets.ts';
import { ValueChecker } from './arguments/check-value.ts';
import { unquoted } from './arguments/exact-json.ts';
import { choosesRows, PlacedArguments, refuseCall } from './arguments/place-arguments.ts';
import { describeOutline } from './describe.ts';
import { type Call, type CallArguments, findOperation, type OperationSummary, type Operations } from './operation.ts';
import { pagingIn } from './pages/next-page.ts';
import { shapeResult } from './results/shape.ts';
import { References } from './schema/references.ts';
import { SchemaTable } from './schema/table.ts';
import { fieldsOf, shapeOf } from './schema.ts';
import { buildIndex, fieldWords, type OperationIndex } from './search/operation-index.ts';
import { nearestAmong, searchAmong } from './search.ts';
import { wordingOf } from './wording.ts';
import { phraseOf } from './words.ts';

/** An operation that is a name and one object of arguments, as an MCP server's tool is. */
export interface FunctionDefinition {
  name: string;
  summary: string;
  description?: string;
  access: Access;
  /** A JSON Schema, whose references lead within itself. */
  input: JsonObject;
}

interface FunctionOperation extends OperationSummary {
  /** Its name without the verb: `issues` for `list_issues`. */
  subject: string;
  input: JsonObject;
  document: JsonObject;
}

export interface FunctionCatalog {
  operations: FunctionOperation[];
  index(): OperationIndex<FunctionOperation>;
}

export function functionCatalog(definitions: readonly FunctionDefinition[]): FunctionCatalog {
  const operations = definitions.map(({ name, summary, description = '', access, input }): FunctionOperation => {
    const schemas = new SchemaTable(input, new References(input, {}));
    const subject = phraseOf(name).replace(/^\w+ /, '').replaceAll(' ', '_');
    // By reference, so that a schema which holds itself is known for the same one.
    const copy = schemas.copy({ $ref: '#' });
    return {
      id: name,
      route: name,
      summary,
      description,
      tags: [],
      access,
      subject,
      input: copy,
      document: schemas.document(),
    };
  });
  let index: OperationIndex<FunctionOperation> | undefined;
  return {
    operations,
    index() {
      index ??= buildIndex(operations, (one) => ({
        ...wordingOf(one, [one.subject]),
        inputs: fieldWords(one.document, one.input),
        outputs: '',
      }));
      return index;
    },
  };
}

/** The fields of a write that the person types on its card. */
function secretFieldsOf({ document, input, access }: FunctionOperation): string[] {
  const isSecret = ([name, schema]: [string, JsonObject]): boolean => {
    const { keywords, types } = shapeOf(document, schema);
    return types.includes('string') && (keywords.format === 'password' || isSecretName(name));
  };
  return access === 'read' ? [] : [...shapeOf(document, input).properties].filter(isSecret).map(([name]) => name);
}

function checkedBody(operation: FunctionOperation, route: string, given: CallArguments): JsonObject {
  const { document, subject } = operation;
  const shape = shapeOf(document, operation.input);
  const { unresolved } = shape.keywords;
  if (unresolved) refuseCall(route, [`The body cannot be checked: its reference ${unresolved} is missing.`]);
  const names = { path: [], query: [], header: [], body: [...fieldsOf(document, shape).keys()] };
  const placed = new PlacedArguments({ route, names }, [given]);
  const reading = { filters: choosesRows(subject) };
  const written = unquoted(placed.body ?? {});
  const typed = secretFieldsOf(operation).filter((name) => shape.required.has(name) || objectAt(written)[name]);
  const each = (value: unknown): JsonObject => Object.fromEntries(typed.map((name) => [name, value]));
  // Those values do not exist yet, so nothing is demanded of them.
  const properties = { ...Object.fromEntries(shape.properties), ...each({}) };
  const [body, input] =
    typed.length > 0 && isJsonObject(written)
      ? [
          { ...written, ...each(TYPED_ON_CARD) },
          { ...shape.keywords, type: 'object', properties, required: [...shape.required] },
        ]
      : [written, operation.input];
  const { value, problems } = new ValueChecker(document).check(body, input, 'body', reading);
  if (placed.problems.length + problems.length > 0) refuseCall(route, [...placed.problems, ...problems]);
  return objectAt(value);
}

export interface FunctionSource {
  /** The connection's id, name and handle. */
  id: string;
  name: string;
  handle: string;
  catalog(signal: AbortSignal): Promise<FunctionCatalog>;
  /** Writes are not listed while this is `read_only`. */
  writeMode(): Promise<WriteMode>;
}

/** Search, describe and prepare, for a connection whose operations are functions. An effect's `request` is the arguments. */
export function functionOperations({ id, name, handle, catalog, writeMode }: FunctionSource): Operations {
  const addressOf = ({ route }: OperationSummary): string => `${handle}:${route}`;

  async function find(operationId: string, signal: AbortSignal): Promise<FunctionOperation> {
    const { operations } = await catalog(signal);
    const operation = findOperation(operations, operationId);
    if (operation && operation.access !== 'hidden') return operation;
    const nearest = [...nearestAmong(operations, operationId).map(addressOf), 'list_operations'];
    throw new Failure('no_operation', `${name} has no tool "${operationId}". Try ${nearest.join(', ')}.`);
  }

  function callOf(operation: FunctionOperation, given: CallArguments, select?: string): Call {
    const { route, access, document, input, subject } = operation;
    const body = checkedBody(operation, addressOf(operation), given);
    const title = `${name}: ${route}`;
    const effect: Effect = {
      kind: 'call',
      connectionId: id,
      access: access === 'write' && slotsIn(body).length > 0 ? 'confirm' : access,
      routine: false,
      operation: route,
      title,
      request: body,
    };
    const paging = pagingIn(document, [], input);
    return {
      effect,
      title,
      arguments: { body },
      paging,
      followsPages: false,
      with: (other) => callOf(operation, other, select),
      present: ({ status, data }) => ({
        status,
        title,
        output: shapeResult(data, {
          name: subject,
          paging,
          call: { body },
          select: status === 'done' ? select : undefined,
        }),
      }),
    };
  }

  return {
    async search(request, signal) {
      const [{ operations, index }, mode] = await Promise.all([catalog(signal), writeMode()]);
      const found = searchAmong(operations, request, index);
      return { operations: found.filter(({ access }) => access === 'read' || mode !== 'read_only') };
    },
    async describe(operationId, part, signal) {
      const found = await find(operationId, signal);
      const { document, input, subject } = found;
      const operation = { ...found, route: addressOf(found) };
      const sections = new Map([['body', input]]);
      const output = describeOutline({ operation, document, sections, use: 'request', resources: [subject] }, part);
      return { status: 'done', title: `Looked up ${operation.route}`, output };
    },
    async prepare({ operationId, select, ...given }, kind, signal) {
      const operation = await find(operationId, signal);
      if (kind === 'read' && operation.access !== 'read') {
        throw new Failure('bad_input', `${addressOf(operation)} may change something. Use call_write_operation.`);
      }
      return callOf(operation, given, select);
    },
  };
}
