import type { Catalog, Operation } from '../catalog/operation.ts';
import type { Profile } from './schema/profile.ts';
import type { Rule } from './schema/rule.ts';

export type OperationRule = Omit<Rule, 'match'>;

/** Every search asks for the rule of every operation, so a profile's patterns and answers are kept. */
const finders = new WeakMap<Profile, (route: string) => OperationRule>();

function ruleFinder({ operations }: Profile): (route: string) => OperationRule {
  const sourceOf = (pattern: string): string => pattern.replace(/[.+?^${}()|[\]\\]/g, '\\$&').replaceAll('*', '.*');
  const patterns = operations.map(({ match }) => new RegExp(`^(?:${[match].flat().map(sourceOf).join('|')})$`));
  const found = new Map<string, OperationRule>();
  return (route) => {
    const rule =
      found.get(route) ?? Object.assign({}, ...operations.filter((_, index) => patterns[index]?.test(route)));
    found.set(route, rule);
    return rule;
  };
}

export function ruleFor(profile: Profile | undefined, { route }: Operation): OperationRule {
  if (!profile) return {};
  const find = finders.get(profile) ?? ruleFinder(profile);
  finders.set(profile, find);
  return find(route);
}

/** The catalog with the profile's access in place of the general rules'. */
export function applyProfile(catalog: Catalog, profile: Profile | undefined): Catalog {
  const operations = catalog.operations.map((operation) => ({
    ...operation,
    access: ruleFor(profile, operation).access ?? operation.access,
  }));
  return { ...catalog, operations };
}

export function allowsRole({ roles }: { roles?: string[] }, role: string | undefined): boolean {
  return roles === undefined || role === undefined || roles.includes(role);
}
