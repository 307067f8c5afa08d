import escapeRegExp from 'escape-string-regexp';
import type { Operation } from './operation.ts';

export const PLACEHOLDER = /\{([^{}]+)\}/g;

/** Routers leave their own syntax in templates: `{+path}`, `{path*}`, `{id:\d+}`, `{name=**}`. */
export function placeholderName(inner: string): string {
  return inner.replace(/^[+*]+|[:=].*|(?<![+*?])[+*?]+$/gs, '');
}

export function placeholdersOf(path: string): string[] {
  return [...new Set([...path.matchAll(PLACEHOLDER)].map(([, inner = '']) => placeholderName(inner)))];
}

/** Some documents tell two operations on one path apart by a query or a fragment. */
export const pathnameOf = (path: string): string => path.replace(/[?#](?![^{]*\}).*/, '');

export const segmentsOf = (path: string): string[] => path.split(/\/(?![^{]*\})/).filter(Boolean);

export const literalLength = (segment: string): number => segment.replace(PLACEHOLDER, '').length;

/** The path of a server's address, which may be relative, with no final slash. */
export const serverPath = (server = ''): string => server.replace(/^(\w+:)?\/\/[^/]*/, '').replace(/\/$/, '');

export function matchSegment(
  { parameters }: Operation,
  template: string,
  segment: string,
): [string, string][] | undefined {
  if (!template.includes('{')) return template.toLowerCase() === segment.toLowerCase() ? [] : undefined;
  const names: string[] = [];
  const pieces = template.split(PLACEHOLDER).map((piece, index) => {
    if (index % 2 === 0) return escapeRegExp(piece);
    const name = placeholderName(piece);
    names.push(name);
    // In `{sha}.{format}`, only the format's choices tell `main.diff` from a tag named `v1.2`.
    const choices = parameters.find((one) => one.in === 'path' && one.name === name)?.schema.enum;
    return Array.isArray(choices) && literalLength(template) > 0
      ? `(${choices.map(String).map(escapeRegExp).join('|')})`
      : '(.+)';
  });
  const match = new RegExp(`^${pieces.join('')}$`, 'is').exec(segment);
  return match ? names.map((name, index) => [name, match[index + 1] ?? '']) : undefined;
}

/** The path values with which an operation has these decoded segments. Like many routers, it ignores letter case. */
export function matchPath(operation: Operation, segments: string[]): Record<string, string> | undefined {
  const templates = segmentsOf(pathnameOf(operation.path));
  if (templates.length !== segments.length) return undefined;
  const values: [string, string][] = [];
  for (const [index, template] of templates.entries()) {
    const matched = matchSegment(operation, template, segments[index] ?? '');
    if (!matched) return undefined;
    values.push(...matched);
  }
  return Object.fromEntries(values);
}
