import type { Effect, Hazard } from '../domain/effect.ts';

/**
 * The injection guard's rules, each with what its card says. A tool plugs in by giving its effect a `hazard`.
 * Changing data needs no rule: the policy asks about that whether or not the guard is on.
 */
const RULES: Record<Hazard, string> = {
  own_goal: 'The copilot wants to set or resume a goal by itself. Something that it read may have suggested this.',
  unprompted_address: 'Nobody gave the copilot this address. Opening it tells that site whatever the address holds.',
};

export function guardReason({ hazard }: Effect): string | undefined {
  return hazard && RULES[hazard];
}
