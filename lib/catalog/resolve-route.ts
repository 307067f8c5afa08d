import { queryValues } from './arguments/place-arguments.ts';
import { type CallArguments, type Catalog, findOperation, type Operation } from './operation.ts';
import { literalLength, matchPath, pathnameOf, segmentsOf } from './path-template.ts';

export interface ResolvedRoute {
  operation: Operation;
  /** The values that were written into the route, for `checkCall`. */
  inRoute: CallArguments;
}

const MAX_ROUTE = 4000;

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

/** Finds an operation by its id, its route, or its route with values in it: `GET /runs/abc?limit=5`. */
export function resolveRoute({ operations, server = '' }: Catalog, text: string): ResolvedRoute | undefined {
  const exact = findOperation(operations, text.trim());
  if (exact) return { operation: exact, inRoute: {} };
  const [, method, path, search] =
    (text.length <= MAX_ROUTE && /^([a-z]+) +(\/[^?#]*)(?:\?([^#]*))?$/i.exec(text.trim())) || [];
  if (!method || !path || path.includes('//')) return undefined;
  const candidates = operations.filter((operation) => operation.method === method.toUpperCase());
  const base = `${server.replace(/^(\w+:)?\/\/[^/]*/, '').replace(/\/$/, '')}/`;
  for (const spelling of path.startsWith(base) ? [path, path.slice(base.length)] : [path]) {
    const segments = segmentsOf(spelling).map(decoded);
    const operation = mostSpecific(candidates, segments);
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
