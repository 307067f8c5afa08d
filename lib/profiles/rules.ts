import type { Catalog, Operation } from '../catalog/operation.ts';
import type { Profile } from './schema/profile.ts';
import type { Rule } from './schema/rule.ts';

export type OperationRule = Omit<Rule, 'match'>;

function matchesRoute(pattern: string, route: string): boolean {
  const literals = pattern.split('*').map((literal) => literal.replace(/[.+?^${}()|[\]\\]/g, '\\$&'));
  return new RegExp(`^${literals.join('.*')}$`).test(route);
}

export function ruleFor(profile: Profile | undefined, { route }: Operation): OperationRule {
  const matching = profile?.operations.filter(({ match }) => [match].flat().some((one) => matchesRoute(one, route)));
  return Object.assign({}, ...(matching ?? []));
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
