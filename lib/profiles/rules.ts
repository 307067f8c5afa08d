import escapeRegExp from 'escape-string-regexp';
import type { OperationSummary } from '../catalog/operation.ts';
import { type Access, accessSchema } from '../domain/effect.ts';
import type { Profile } from './schema/profile.ts';
import type { Rule } from './schema/rule.ts';

export interface AppliedRule extends Rule {
  /** The access of a rule that may only restrict. It counts where it is stricter than the operation's own. */
  atLeast?: Access;
}
export type OperationRule = Omit<AppliedRule, 'match'>;

/** A profile as it holds for one version of its console. */
export interface AppliedProfile extends Profile {
  operations: AppliedRule[];
  /** Screens that are not trusted for this version, and still tell which project is open. */
  projectScreens?: Profile['screens'];
}

export function stricter(access: Access, other: Access = 'read'): Access {
  return accessSchema.options.indexOf(other) > accessSchema.options.indexOf(access) ? other : access;
}

export function needsReads(expression: string, { reads = {} }: OperationRule): boolean {
  const names = ['target', ...Object.keys(reads)];
  return [...expression.matchAll(/(?<![.\w'])\w+/g)].some(([word]) => names.includes(word));
}

/** The conditions under which a rule tightens access, without their words. */
export function guardsOf({ when = [], access: usual = 'read' }: OperationRule): NonNullable<Rule['when']> {
  return when.flatMap(({ if: condition, access }) =>
    stricter(usual, access) === usual ? [] : { if: condition, access: stricter('confirm', access) },
  );
}

/** Every search asks for the rule of every operation, so a profile's patterns and answers are kept. */
const finders = new WeakMap<Profile, (route: string) => OperationRule>();

/** A rule that hides an operation must not miss it over the method's letter case or a final slash. */
export function routePattern(match: Rule['match']): RegExp {
  const sources = [match].flat().map((pattern) =>
    pattern
      .trim()
      .replace(/^[a-z]+\s+/i, (method) => `${method.trim().toUpperCase()} `)
      .replace(/^(QUERY|MUTATION) (?![/])/, (kind) => kind.toLowerCase())
      .replace(/\/$/, '')
      .split('*')
      .map(escapeRegExp)
      .join('.*'),
  );
  return new RegExp(`^(?:${sources.join('|')})/?$`);
}

function ruleFinder({ operations }: Profile): (route: string) => OperationRule {
  const patterns = operations.map(({ match }) => routePattern(match));
  const found = new Map<string, OperationRule>();
  return (route) => {
    const rule =
      found.get(route) ?? Object.assign({}, ...operations.filter((_, index) => patterns[index]?.test(route)));
    found.set(route, rule);
    return rule;
  };
}

export function ruleFor(profile: Profile | undefined, { route }: { route: string }): OperationRule {
  if (!profile) return {};
  const find = finders.get(profile) ?? ruleFinder(profile);
  finders.set(profile, find);
  return find(route);
}

/** The catalog with the profile's access in place of the general rules'. */
export function applyProfile<Catalog extends { operations: (OperationSummary & { atLeast?: Access })[] }>(
  catalog: Catalog,
  profile: Profile | undefined,
): Catalog {
  const operations = catalog.operations.map((operation) => {
    const { access = operation.access, atLeast } = ruleFor(profile, operation);
    return { ...operation, access: stricter(stricter(access, atLeast), operation.atLeast) };
  });
  return { ...catalog, operations };
}

export function allowsRole({ roles }: { roles?: string[] }, role: string | undefined): boolean {
  return roles === undefined || role === undefined || roles.includes(role);
}
