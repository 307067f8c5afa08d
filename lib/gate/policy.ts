import type { Effect, Hazard } from '../domain/effect.ts';
import type { WriteMode } from '../domain/installation.ts';
import { holdsPlaceholder } from '../domain/secrets.ts';

/**
 * The injection guard's rules, each with what its card says. A tool plugs in by preparing an effect of the kind `hazard`.
 * Changing data needs no rule: the policy asks about that whether or not the guard is on.
 */
const RULES: Record<Hazard, string> = {
  own_goal: 'The copilot wants to set or resume a goal by itself. Something that it read may have suggested this.',
  unprompted_address: 'Nobody gave the copilot this address. Opening it tells that site whatever the address holds.',
};

function guardReason(effect: Effect): string | undefined {
  return effect.kind === 'hazard' ? RULES[effect.hazard] : undefined;
}

export interface Circumstances {
  injectionGuard: boolean;
  /** The copilot is drafting a plan, for which it may only read. */
  planning: boolean;
  /** Nobody is there, and unattended writes are off. */
  unattended: boolean;
  /** A guided model is held to making some change, and may pick the wrong one. */
  guided?: boolean;
  /** Present while the model has yet to read a steer: whether that, or an answer to a card, came last. */
  lastWord?: 'steer' | 'card';
}

export type Verdict = { kind: 'run' } | { kind: 'ask'; reason?: string } | { kind: 'refuse'; reason: string };

function objection({ request }: Effect, writeMode: WriteMode, { planning }: Circumstances): string | undefined {
  if (writeMode === 'read_only') return 'This connection is read only.';
  if (planning) return 'Nothing may change until the person has approved the plan.';
  if (!holdsPlaceholder(request)) return undefined;
  return 'This would write a redacted placeholder over a real value. Leave that field out.';
}

export function judge(effect: Effect, writeMode: WriteMode, circumstances: Circumstances): Verdict {
  const { access, routine } = effect;
  if (access === 'hidden') return { kind: 'refuse', reason: 'The copilot may not make this call. Nothing was sent.' };
  const objected = access !== 'read' && objection(effect, writeMode, circumstances);
  if (objected) return { kind: 'refuse', reason: `${objected} Nothing was sent.` };
  const guarded = circumstances.injectionGuard && guardReason(effect);
  if (guarded) return { kind: 'ask', reason: guarded };
  if (effect.kind === 'disclosure') {
    const { name, words } = effect.disclosure;
    return {
      kind: 'ask',
      reason: `This tells ${name} what the copilot has read here: ${words.map((word) => `“${word}”`).join(', ')}.`,
    };
  }
  if (effect.kind === 'loss') return { kind: 'ask', reason: effect.loss };
  if (effect.kind === 'screen') return { kind: 'ask' };
  if (access === 'read') return { kind: 'run' };
  if (access === 'confirm' || !(routine || writeMode === 'write_without_asking')) return { kind: 'ask' };
  if (circumstances.unattended) return { kind: 'ask', reason: 'This would not usually ask, but nobody was here.' };
  if (circumstances.guided) return { kind: 'ask', reason: 'This would not usually ask, but the model is a small one.' };
  return { kind: 'run' };
}

/** What runs under the strictest settings runs under any, so they need not be read. */
export function alwaysRuns(effect: Effect): boolean {
  return judge(effect, 'read_only', { injectionGuard: true, planning: true, unattended: true }).kind === 'run';
}
