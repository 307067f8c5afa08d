import { queryValues } from '../catalog/arguments/place-arguments.ts';
import { type CallArguments, findOperation } from '../catalog/operation.ts';
import type { Catalog, Operation } from './operation.ts';
import { literalLength, matchPath, pathnameOf, placeholdersOf, segmentsOf, serverPath } from './path-template.ts';

export interface ResolvedRoute {
  operation: Operation;
  /** The values that were written into the route, for `checkCall`. */
  inRoute: CallArguments;
}

const MAX_ROUTE = 4000;
const MAX_TEMPLATES = 20;

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

const literalsOf = ({ path }: Operation) => segmentsOf(pathnameOf(path)).map(literalLength);

/** The one operation that is at least as literal as every other match, in every segment. */
function mostSpecific(operations: Operation[], segments: string[]): Operation | undefined {
  const matches = operations.filter((operation) => matchPath(operation, segments));
  const covers = (one: Operation, other: Operation) =>
    literalsOf(one).every((length, index) => length >= (literalsOf(other)[index] ?? 0));
  const best = matches.filter((one) => matches.every((other) => covers(one, other)));
  return best.length === 1 ? best[0] : undefined;
}

/** The longest route whose last parameter takes all the segments that are left, as a file's path does. */
function endingInPath(operations: Operation[], segments: string[]): [Operation | undefined, string[]] {
  const open = operations.filter(({ parameters }) => parameters.some(({ slashes }) => slashes === 'kept'));
  for (let length = Math.min(segments.length - 1, MAX_TEMPLATES); length > 0; length--) {
    const joined = [...segments.slice(0, length - 1), segments.slice(length - 1).join('/')];
    const operation = mostSpecific(open, joined);
    if (operation) return [operation, joined];
  }
  return [undefined, segments];
}

/** Finds an operation by its id, its route, or its route with values in it: `GET /runs/abc?limit=5`. */
export function resolveRoute({ operations, server = '' }: Catalog, text: string): ResolvedRoute | undefined {
  const exact = findOperation(operations, text.trim());
  if (exact) return { operation: exact, inRoute: {} };
  const [, method, path, search] =
    (text.length <= MAX_ROUTE && /^([a-z]+) +(\/[^?#]*)(?:\?([^#]*))?$/i.exec(text.trim())) || [];
  if (!method || !path || path.includes('//')) return undefined;
  const candidates = operations.filter((operation) => operation.method === method.toUpperCase());
  const base = `${serverPath(server)}/`;
  for (const spelling of path.startsWith(base) ? [path, path.slice(base.length)] : [path]) {
    const written = segmentsOf(spelling).map(decoded);
    const plain = mostSpecific(candidates, written);
    const [operation, segments] = plain ? [plain, written] : endingInPath(candidates, written);
    if (!operation) continue;
    const values = Object.entries(matchPath(operation, segments) ?? {}).filter(
      ([, value]) => !/^\{.*\}$|^:\w+$/.test(value),
    );
    return {
      operation,
      inRoute: { parameters: { path: Object.fromEntries(values), query: queryValues(search ?? '') } },
    };
  }
  return undefined;
}

/** The read at an address that the console gave, such as the `Location` of something new. */
export function resolveLocation(catalog: Catalog, apiBase: string, location: string): ResolvedRoute | undefined {
  const [url, base] = [URL.parse(location), URL.parse(`${apiBase}/`)];
  // Only the path counts: a server behind a proxy names itself wrongly, and the address itself is never fetched.
  if (!url || !base || !url.pathname.startsWith(base.pathname)) return undefined;
  const resolved = resolveRoute(catalog, `GET /${url.pathname.slice(base.pathname.length)}`);
  return resolved?.operation.access === 'read' ? resolved : undefined;
}

/** A route among the rest of the line that listed it: `read GET /runs: all runs`. */
const IN_A_LINE = /^(?:(?:read|write) +)?([a-z]+) +(\/\S*?)(?:: .*)?$/is;

const MAX_PATH = 300;
const PLAIN_WORDS = /^(\/(api|rest|v\d[\w.]*))+(?=\/)/i;

/** The starts of paths that say nothing of what is meant, such as `/api/v2` or `/projects/{project}`. */
function plainStarts({ operations }: Catalog, known?: string): Set<string> {
  const starts = new Set<string>();
  for (const { path } of operations) {
    let start = '';
    for (const segment of segmentsOf(path).slice(0, -1)) {
      if (placeholdersOf(segment).some((name) => name !== known)) break;
      start += `/${segment}`;
      if (/^(api|rest|v\d[\w.]*|\{.*\})$/i.test(segment)) starts.add(start);
    }
  }
  return starts;
}

/** The path with one word made plural. A write's last word stays: `DELETE /run` is not `DELETE /runs`. */
function withOnePlural(method: string, path: string): string[] {
  const wordEnds = /^get$/i.test(method) ? /(?<=[a-z])(?=\/|$)/g : /(?<=[a-z])(?=\/.)/g;
  return [...path.slice(0, MAX_PATH).matchAll(wordEnds)].map(
    ({ index }) => `${path.slice(0, index)}s${path.slice(index)}`,
  );
}

/**
 * The one operation that a near miss can mean: a route copied with its line, with a wrong start or short of a plural.
 * `known` is the path parameter that the model need not give.
 */
export function guessRoute(catalog: Catalog, text: string, known?: string): ResolvedRoute | undefined {
  const [, method, path] = IN_A_LINE.exec(text.trim()) ?? [];
  if (!method || !path) return undefined;
  const whole = resolveRoute(catalog, `${method} ${path}`);
  if (whole) return whole;
  const rest = path.replace(PLAIN_WORDS, '');
  const under = (starts: string[]): ResolvedRoute[] =>
    starts.flatMap((start) => resolveRoute(catalog, `${method} ${start}${rest}`) ?? []);
  const starts = [...plainStarts(catalog, known)];
  let found = under(starts);
  // `/production/runs` keeps the project and drops the word before it. One word alone is not taken for a project.
  if (found.length === 0 && segmentsOf(rest).length > 1)
    found = under(starts.filter((start) => start.endsWith('}')).map((start) => start.replace(/\/[^/]*$/, '')));
  if (found.length === 0)
    found = withOnePlural(method, path).flatMap((plural) => resolveRoute(catalog, `${method} ${plural}`) ?? []);
  return found.length === 1 ? found[0] : undefined;
}
