import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { acceptedBody, type CallArguments, type Operation } from '../../openapi/operation.ts';
import { settableHeaders } from '../../openapi/request/headers.ts';
import { fieldsOf, shapeOf } from '../schema.ts';
import { unknownKey } from './check-value.ts';
import { unquoted } from './exact-json.ts';

type Home = 'path' | 'query' | 'body' | 'header';
const HOMES: Home[] = ['path', 'query', 'body', 'header'];
const LABELS = { path: 'parameters.path', query: 'parameters.query', body: 'body', header: 'parameters.header' };

const isBlank = (value: unknown) => value === undefined || value === null || value === '';

export function queryValues(search: string): JsonObject {
  const groups = Map.groupBy(new URLSearchParams(search), ([name]) => name);
  const values = [...groups].map(([name, pairs]) => [name, pairs.map(([, value]) => value)] as const);
  return Object.fromEntries(values.map(([name, all]) => [name, all.length === 1 ? all[0] : all]));
}

/** Puts each argument where the document declares it, wherever the model wrote it. */
export class PlacedArguments {
  readonly problems: string[] = [];
  readonly values: Record<Home, Map<string, unknown>> = {
    path: new Map(),
    query: new Map(),
    body: new Map(),
    header: new Map(),
  };
  readonly #operation: Operation;
  readonly #declared: Record<Home, string[]>;
  #wholeBody: unknown;

  constructor(document: JsonObject, operation: Operation, calls: CallArguments[]) {
    const named = (home: Home) => operation.parameters.filter((one) => one.in === home).map(({ name }) => name);
    const fields = fieldsOf(document, shapeOf(document, acceptedBody(operation)?.schema ?? {}));
    this.#operation = operation;
    const header = settableHeaders(document, operation).map(({ name }) => name);
    this.#declared = { path: named('path'), query: named('query'), body: [...fields.keys()], header };
    for (const call of calls) this.#readGroup(call as JsonObject);
  }

  get body(): unknown {
    const { body } = this.values;
    return body.size > 0 ? Object.fromEntries(body) : this.#wholeBody;
  }

  #readGroup(group: JsonObject, isNested = false): void {
    for (const [key, given] of Object.entries(group)) {
      const value = unquoted(given);
      const isArgument = HOMES.some((home) => this.#declared[home].includes(key));
      const isWrapper = ['parameters', 'params', 'path', 'query', 'body'].includes(key);
      const isHeaders = /^headers?$/.test(key) && !isArgument;
      if (given === undefined || ((isWrapper || isHeaders) && isBlank(given))) continue;
      if (key === 'body' && !(isNested && isArgument)) this.#readBody(given);
      else if ((key === 'path' || key === 'query') && isJsonObject(value)) this.#putAll(value, key);
      else if (isHeaders && isJsonObject(value)) this.#putAll(value, 'header');
      else if (isArgument && (isNested || key !== 'parameters')) this.#put(key, given);
      else if (key === 'query' && typeof value === 'string' && value.includes('=')) {
        this.#putAll(queryValues(value), key);
      } else if (isWrapper && !isNested && isJsonObject(value)) this.#readGroup(value, true);
      else if (isWrapper) this.problems.push(`${key} must be an object.`);
      else this.#put(key, given);
    }
  }

  #readBody(given: unknown): void {
    const value = unquoted(given);
    const takesBody = acceptedBody(this.#operation) !== undefined;
    if (isJsonObject(value) && (this.#declared.body.length > 0 || !takesBody)) {
      if (takesBody) this.#wholeBody ??= {};
      this.#putAll(value, 'body');
    } else if (!takesBody) this.problems.push(this.#noBody());
    else if (this.#wholeBody !== undefined) this.problems.push('body is given twice.');
    else this.#wholeBody = given;
  }

  #noBody(): string {
    const { body, method, route } = this.#operation;
    return body ? `A browser cannot send a body with ${method}. Leave it out.` : `${route} takes no body.`;
  }

  #putAll(values: JsonObject, written: Home): void {
    for (const [name, value] of Object.entries(values)) if (value !== undefined) this.#put(name, value, written);
  }

  #put(given: string, value: unknown, written?: Home): void {
    const header = this.#declared.header.find((one) => one.toLowerCase() === given.toLowerCase());
    const others = HOMES.filter((home) => home !== 'header' && this.#declared[home].includes(given));
    // A header's name has no letter case, and yields to any other argument that is called the same.
    const isHeader = header !== undefined && (written === 'header' || others.length === 0);
    const [name, homes]: [string, Home[]] = isHeader ? [header, ['header']] : [given, others];
    const home = homes.length === 1 ? homes[0] : homes.find((one) => one === written);
    if (!home) {
      this.problems.push(this.#whyHomeless(name, homes, written));
      return;
    }
    const earlier = this.values[home].get(name);
    const text = (one: unknown) => (typeof one === 'object' ? JSON.stringify(one) : String(one));
    if (earlier === undefined || text(earlier) === text(value)) this.values[home].set(name, value);
    else this.problems.push(`${LABELS[home]}.${name} is given twice, with different values.`);
  }

  #whyHomeless(name: string, homes: Home[], written?: Home): string {
    if (homes.length > 1)
      return `"${name}" could be ${homes.map((home) => `${LABELS[home]}.${name}`).join(' or ')}. Say which.`;
    const isHeader = this.#operation.parameters.some(
      (one) => one.name.toLowerCase() === name.toLowerCase() && ['header', 'cookie'].includes(one.in),
    );
    if (isHeader || /^cookies?$/.test(name))
      return `"${name}" cannot be set: cookies, and headers that sign in, act as someone or are the browser's, are not arguments.`;
    if (written === 'body' && !acceptedBody(this.#operation)) return this.#noBody();
    if (written) return unknownKey(LABELS[written], name, this.#declared[written]);
    return unknownKey(this.#operation.route, name, Object.values(this.#declared).flat());
  }
}
