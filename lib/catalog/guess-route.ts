import type { Catalog } from './operation.ts';
import { placeholdersOf, segmentsOf } from './path-template.ts';
import { type ResolvedRoute, resolveRoute } from './resolve-route.ts';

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
