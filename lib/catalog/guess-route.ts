import type { Catalog } from './operation.ts';
import { placeholdersOf, segmentsOf } from './path-template.ts';
import { type ResolvedRoute, resolveRoute } from './resolve-route.ts';

/** A route among the rest of the line that listed it: `read GET /runs: all runs`. */
const IN_A_LINE = /^(?:(?:read|write) +)?([a-z]+) +(\/\S*?)(?:: .*)?$/is;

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

/**
 * The one operation that a near miss can mean: a route copied with its line, or written without the start of its path.
 * `known` is the path parameter that the model need not give.
 */
export function guessRoute(catalog: Catalog, text: string, known?: string): ResolvedRoute | undefined {
  const [, method, path] = IN_A_LINE.exec(text.trim()) ?? [];
  if (!method || !path) return undefined;
  const whole = resolveRoute(catalog, `${method} ${path}`);
  if (whole) return whole;
  const found = [...plainStarts(catalog, known)].flatMap(
    (start) => resolveRoute(catalog, `${method} ${start}${path}`) ?? [],
  );
  return found.length === 1 ? found[0] : undefined;
}
