import { Failure } from '../../domain/failure.ts';
import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import type { CallArguments } from '../operation.ts';
import { phraseOf } from '../words.ts';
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

/** The arguments that an operation takes. */
export interface Declared {
  route: string;
  names: Record<Home, string[]>;
  /** Why no body can be sent, if none can. */
  noBody?: string;
  /** Headers and cookies that it names, and that a call may not set. */
  withheld?: string[];
}

/** Puts each argument where its operation declares it, wherever the model wrote it. */
export class PlacedArguments {
  readonly problems: string[] = [];
  readonly values: Record<Home, Map<string, unknown>> = {
    path: new Map(),
    query: new Map(),
    body: new Map(),
    header: new Map(),
  };
  readonly #operation: Declared;
  readonly #declared: Record<Home, string[]>;
  #wholeBody: unknown;

  constructor(operation: Declared, calls: CallArguments[]) {
    this.#operation = operation;
    this.#declared = operation.names;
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
    const { noBody } = this.#operation;
    const takesBody = noBody === undefined;
    if (isJsonObject(value) && (this.#declared.body.length > 0 || !takesBody)) {
      if (takesBody) this.#wholeBody ??= {};
      this.#putAll(value, 'body');
    } else if (!takesBody) this.problems.push(noBody);
    else if (this.#wholeBody !== undefined) this.problems.push('body is given twice.');
    else this.#wholeBody = given;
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
    const { route, noBody, withheld = [] } = this.#operation;
    const isHeader = withheld.some((one) => one.toLowerCase() === name.toLowerCase());
    if (isHeader || /^cookies?$/.test(name))
      return `"${name}" cannot be set: cookies, and headers that sign in, act as someone or are the browser's, are not arguments.`;
    if (written === 'body' && noBody) return noBody;
    if (written) return unknownKey(LABELS[written], name, this.#declared[written]);
    return unknownKey(route, name, Object.values(this.#declared).flat());
  }
}

export const MAX_PROBLEMS = 6;

/** A body under such a name chooses rows, so a field that is dropped from it would widen the choice. */
export const choosesRows = (name: string): boolean =>
  /\b(filter|search|count|list|paginate|history|delete|purge|prune|cancel)\b/.test(phraseOf(name));

/** Tells the model what to fix. */
export function refuseCall(route: string, problems: string[], cause?: string): never {
  const lines = [...new Set(problems)];
  const more = lines.length > MAX_PROBLEMS ? [`And ${lines.length - MAX_PROBLEMS} more.`] : [];
  const heading = `${route} was not called. Fix the arguments and call it again:`;
  const reason = [...lines.slice(0, MAX_PROBLEMS), ...more].join('\n');
  throw new Failure('bad_input', [heading, reason, ...(cause ? [cause] : [])].join('\n'), reason);
}
