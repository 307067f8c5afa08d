import { Failure } from '../../domain/failure.ts';
import type { Catalog, Operation, Parameter } from '../operation.ts';
import { matchSegment, PLACEHOLDER, pathnameOf, placeholdersOf, segmentsOf, serverPath } from '../path-template.ts';

const MAX_READINGS = 200;

/** One round of percent-decoding, which leaves what is not valid as it is. */
export function decodedOnce(text: string): string {
  return text.replace(/%[0-7][\da-f]|(?:%[89a-f][\da-f])+/gi, (run) => {
    const bytes = Uint8Array.from(run.slice(1).split('%'), (hex) => Number.parseInt(hex, 16));
    return new TextDecoder().decode(bytes);
  });
}

const withoutMatrix = (path: string): string => path.replace(/;[^/]*/g, '');

/** What proxies, servers and routers are known to do to a path before they route it, in any order. */
const REWRITES: ((path: string) => string)[] = [
  decodedOnce,
  (path) => path.normalize('NFKC'),
  (path) => path.replaceAll('\\', '/'),
  (path) => path.replace(/[?#].*/s, ''),
  withoutMatrix,
  (path) =>
    path
      .split('/')
      .map((segment) => segment.trim())
      .join('/'),
  (path) => path.replace(/(?<=[^/.])\.(json|xml|)$/i, ''),
];

/** Every list of segments that a router may come to see. */
function readingsOf(path: string, { path: template, parameters }: Operation): string[][] {
  const keepsMatrix = template.includes(';') || parameters.some(({ style }) => style === 'matrix');
  const readings = new Set([path]);
  for (const reading of readings) {
    if (readings.size > MAX_READINGS) throw new Failure('bad_input', 'These path values can be read in too many ways.');
    for (const rewrite of REWRITES) if (!keepsMatrix || rewrite !== withoutMatrix) readings.add(rewrite(reading));
  }
  return [...readings].map((reading) => reading.split('/').filter(Boolean).map(decodedOnce));
}

/** Whether the segments fit the templates, where a parameter that `spans` may take several. */
function fits(
  operation: Operation,
  templates: string[],
  segments: string[],
  spans: (name: string) => boolean,
): boolean {
  let ends = new Set([0]);
  for (const template of templates) {
    const next = new Set<number>();
    const isWide = template.includes('{') && placeholdersOf(template).some(spans);
    for (const start of isWide ? [Math.min(...ends)] : ends) {
      for (let end = start + 1; end <= Math.min(segments.length, isWide ? segments.length : start + 1); end++) {
        if (matchSegment(operation, template, segments.slice(start, end).join('/'))) next.add(end);
      }
    }
    if (next.size === 0) return false;
    ends = next;
  }
  return ends.has(segments.length);
}

const textsOf = (template: string): string[] =>
  template
    .toLowerCase()
    .split(PLACEHOLDER)
    .filter((_, at) => at % 2 === 0);

/** Whether the other route spells out something that this one leaves to a value. Routers then prefer it. */
function isMoreLiteral(other: string[], own: string[]): boolean {
  return other.some((template, index) => {
    const mine = own[index] ?? '{}';
    return mine.includes('{') && textsOf(template).some((text) => !textsOf(mine).some((one) => one.includes(text)));
  });
}

const slashesOf = ({ parameters }: Operation, name: string): Parameter['slashes'] =>
  parameters.find((one) => one.in === 'path' && one.name === name)?.slashes;

function firstWide(templates: string[], spans: (name: string) => boolean): number {
  const index = templates.findIndex((template) => placeholdersOf(template).some(spans));
  return index < 0 ? Number.POSITIVE_INFINITY : index;
}

const unnamed = (templates: string[]): string => templates.join('/').replace(PLACEHOLDER, '{}');

/**
 * Refuses a path that some server would route to another operation, as the id `filter` beside `/runs/filter`, or
 * `a%2Flogs` beside `/runs/{id}/logs`. `spanning` names the parameters whose slashes are sent as they are.
 */
export function refuseOtherRoutes(catalog: Catalog, operation: Operation, path: string, spanning: string[]): void {
  if (!operation.path.includes('{')) return;
  const baseOf = ({ servers }: Operation): string => serverPath(servers?.[0] ?? catalog.server);
  const templatesOf = (one: Operation): string[] => segmentsOf(`${baseOf(one)}/${pathnameOf(one.path)}`);
  const own = templatesOf(operation);
  const ownSpans = (name: string): boolean => spanning.includes(name);
  const methods = operation.method === 'HEAD' ? ['HEAD', 'GET'] : [operation.method];
  const others = catalog.operations
    .filter(({ method }) => methods.includes(method))
    .map((other) => ({ other, templates: templatesOf(other) }))
    .filter(({ templates }) => unnamed(templates) !== unnamed(own));
  for (const segments of readingsOf(baseOf(operation) + path, operation)) {
    if (segments.some((segment) => /^\.\.?$/.test(segment))) {
      throw new Failure('bad_input', 'A path value must not be or hold "." or "..".');
    }
    const isStillOwn = fits(operation, own, segments, ownSpans);
    const rival = others.find(({ other, templates }) => {
      const keeps = (name: string): boolean => slashesOf(other, name) === 'kept';
      if (fits(other, templates, segments, keeps)) {
        const isNarrower = segments.length > own.length && firstWide(templates, keeps) > firstWide(own, ownSpans);
        return !isStillOwn || isNarrower || isMoreLiteral(templates, own);
      }
      // A server that decodes `%2F` before it routes may let such a value take several segments.
      const holds = (name: string): boolean => slashesOf(other, name) !== undefined;
      return !isStillOwn && isMoreLiteral(templates, own) && fits(other, templates, segments, holds);
    })?.other;
    if (!rival) continue;
    const other = rival.access === 'hidden' ? 'another operation' : rival.route;
    throw new Failure(
      'bad_input',
      `These path values would reach ${other} instead of ${operation.route}. Use real ids.`,
    );
  }
}
