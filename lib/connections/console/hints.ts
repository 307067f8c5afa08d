import type { Catalog, Operation } from '../../catalog/operation.ts';
import { type AppliedProfile, ruleFor, stricter } from '../../profiles/rules.ts';
import { type Profile, profileSchema } from '../../profiles/schema/profile.ts';
import type { Rule } from '../../profiles/schema/rule.ts';

function ruleOfHints(operation: Operation, accepted: boolean, profile?: Profile): Rule[] {
  const { hints, route } = operation;
  // In a rule `*` stands for any text, so this route's hints would reach others.
  if (!hints || route.includes('*')) return [];
  if (accepted) {
    const { routine, ...rest } = hints;
    return [{ match: route, ...(ruleFor(profile, operation).access ? rest : hints) }];
  }
  const { access } = hints;
  return stricter(operation.access, access) !== operation.access ? [{ match: route, access }] : [];
}

/**
 * The profile with the document's `x-copilot` hints as its first rules, so that its own win. Until the person accepts
 * them, hints can only make access stricter, and none of their words reaches a card.
 */
export function withHints(
  profile: AppliedProfile | undefined,
  catalog: Catalog,
  accepted: boolean,
): AppliedProfile | undefined {
  const rules = catalog.operations.flatMap((operation) => ruleOfHints(operation, accepted, profile));
  if (rules.length === 0) return profile;
  const document = { path: '/', title: 'x-copilot' };
  const base = profile ?? profileSchema.parse({ formatVersion: 1, id: 'x-copilot', name: 'x-copilot', document });
  return { ...base, operations: [...rules, ...base.operations] };
}
