import escapeRegExp from 'escape-string-regexp';
import { Failure } from '../domain/failure.ts';
import type { Identity } from '../domain/installation.ts';
import { holdsSecret } from '../domain/secrets.ts';
import type { Screen } from './schema/profile.ts';

export interface OpenScreen {
  screen: Screen;
  open: Record<string, string>;
}

const ID = /:(\w+)(\+?)/g;
const MAX_QUERY_VALUE = 250;
const patterns = new Map<string, RegExp>();

export function idNames({ path }: Pick<Screen, 'path'>): string[] {
  return [...path.matchAll(ID)].map(([, name = '']) => name);
}

function patternOf(path: string): RegExp {
  const known = patterns.get(path);
  if (known) return known;
  const source = path
    .replace(/\/\*?$/, '')
    .split(/(:\w+\+?)/)
    .map((part, index) => {
      if (index % 2 === 0) return escapeRegExp(part);
      return part.endsWith('+') ? '(.+?)' : '([^/]+)';
    });
  const pattern = new RegExp(`^${source.join('')}${path.endsWith('/*') ? '(?:/.*)?' : '/?'}$`);
  patterns.set(path, pattern);
  return pattern;
}

/** An address may hold a bare `%`, which stands for itself. */
export function decodeSegment(segment: string): string {
  return new URLSearchParams(`=${segment.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? '';
}

/** The part of an address that names a screen: its path below the base path, and the route of a hash router. */
export function screenAddress(url: string, basePath: string): string {
  const { pathname, hash } = new URL(url);
  return (pathname.slice(basePath.length) || '/') + (/^#!?\/[^?]*/.exec(hash)?.[0] ?? '');
}

/** The same with its query, in which a hash router's own comes first. */
export function addressWithQuery(url: string, basePath: string): string {
  const { search, hash } = new URL(url);
  const query = [/^#!?\/[^?]*\?(.*)/.exec(hash)?.[1], search.slice(1)].filter(Boolean).join('&');
  return screenAddress(url, basePath) + (query && `?${query}`);
}

function splitAtQuery(address: string): [path: string, query: URLSearchParams] {
  const [path = '', ...query] = address.split('?');
  return [path, new URLSearchParams(query.join('?'))];
}

/** The screen's ids and filters in a query, or nothing if it lacks what the screen's own query asks for. */
function openInQuery(screen: Screen, query: URLSearchParams): Record<string, string> | undefined {
  // Anybody can write an address, so only what the screen names is taken from it, and no long text.
  const given = (name: string) => query.getAll(name).find((value) => value && value.length <= MAX_QUERY_VALUE);
  const open: Record<string, string> = {};
  for (const [name, wanted] of splitAtQuery(screen.path)[1]) {
    const value = given(name);
    if (value && wanted.startsWith(':')) open[wanted.slice(1)] = value;
    else if (value !== wanted) return undefined;
  }
  for (const name of screen.filters ?? []) {
    const value = given(name);
    if (value && !holdsSecret(name, value)) open[name] = value;
  }
  return open;
}

/** `address` is what `addressWithQuery` gives. */
export function matchScreen(screens: readonly Screen[], address: string): OpenScreen | undefined {
  const [path, query] = splitAtQuery(address);
  for (const screen of screens) {
    const [own] = splitAtQuery(screen.path);
    const values = patternOf(own).exec(path)?.slice(1);
    const inQuery = values && openInQuery(screen, query);
    if (!inQuery) continue;
    const ids = idNames({ path: own }).map((name, index) => [name, decodeSegment(values[index] ?? '')]);
    return { screen, open: { ...Object.fromEntries(ids), ...inQuery } };
  }
  return undefined;
}

export function screenPath({ screen, open }: OpenScreen): string {
  const path = screen.path.replace(/\/\*(?=\?|$)/, '').replace(ID, (_, name: string, holdsSlashes: string) => {
    const value = open[name] ?? '';
    const segments = holdsSlashes ? value.split('/') : [value];
    if (segments.some((segment) => /^\.{0,2}$/.test(segment))) {
      throw new Failure('bad_input', `The screen "${screen.id}" needs open.${name}.`);
    }
    return segments.map(encodeURIComponent).join('/');
  });
  const filters = (screen.filters ?? []).flatMap((name) =>
    open[name] ? `${encodeURIComponent(name)}=${encodeURIComponent(open[name])}` : [],
  );
  return filters.length > 0 ? `${path}${path.includes('?') ? '&' : '?'}${filters.join('&')}` : path;
}

/** Why this person cannot open the screen, if they cannot. */
export function screenRefusal({ title, roles, grant }: Screen, { role, grants }: Identity): string | undefined {
  const who = role ? `The role ${role}` : 'This account';
  if (roles && role && !roles.includes(role)) return `${who} cannot open ${title}: it needs ${roles.join(' or ')}.`;
  if (grant && grants && !grants.includes(grant)) {
    return `${who} cannot open ${title}: the console does not grant it "${grant}".`;
  }
  return undefined;
}

/** Consoles write -1 for a place that a thing does not have, such as the index of a task that is not mapped. */
export const isId = (value: string): boolean => value !== '' && value !== '-1';

/**
 * The path of the screen that shows the id called `name`: of those that show it, the first that `ids` fill.
 * `ids` holds that id and whatever others are known, such as its parents' and the open project's.
 */
export function linkPath(screens: readonly Screen[], name: string, ids: Record<string, string>): string | undefined {
  const isUsable = (one: string) => isId(ids[one] ?? '') && !/(^|\/)\.{0,2}(\/|$)/.test(ids[one] ?? '');
  const screen = screens.find(
    (one) => !one.unlisted && (one.shows ?? idNames(one).at(-1)) === name && idNames(one).every(isUsable),
  );
  return screen && screenPath({ screen, open: ids });
}
