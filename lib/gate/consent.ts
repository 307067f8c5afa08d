import type { CardItem } from '../domain/card.ts';
import type { Effect, Preview, TypedSecrets } from '../domain/effect.ts';
import type { Owner } from '../domain/installation.ts';
import type { OpenCall } from '../domain/journal.ts';
import { APPROVAL_MS, type Approvals } from './approvals.ts';

const REASONS = {
  edited: 'You edited the call, so this asks about the new one. Nothing has been sent.',
  expired: `An approval lasts ${APPROVAL_MS / 1000} seconds, and that one ran out. Nothing has been sent.`,
  restarted: 'The browser restarted, so that approval could not be verified. Nothing has been sent.',
  other_call: 'The call is no longer the one that you approved. Nothing has been sent.',
  changed: 'This changed after you were asked, so here it is as it is now. Nothing has been sent.',
  secret_missing: 'The secret value did not arrive. Type it again. Nothing has been sent.',
  changed_since_write: 'This has changed since the write that you are undoing. Undo may overwrite that change.',
};

export type Consent = { secrets: TypedSecrets } | { reason?: string };

const shown = ({ sentence, target, consequences, changes, matches, problem }: Preview): string =>
  JSON.stringify([sentence, target, consequences, changes, matches, problem !== undefined]);

function hasChanged(asked: CardItem, now: Preview): boolean {
  // A busy target changes all the time. After one second card only what the card shows counts, or none could be approved.
  const unseenChange = asked.reason !== REASONS.changed && asked.preview.basis !== now.basis;
  return unseenChange || shown(asked.preview) !== shown(now);
}

/** Why a call must ask even though the policy would let it run. */
export function undoWarning({ basis }: OpenCall, preview: Preview): string | undefined {
  return basis !== undefined && basis !== preview.basis ? REASONS.changed_since_write : undefined;
}

interface Question {
  open: OpenCall;
  effect: Effect;
  preview: Preview;
  owner: Owner;
  /** When this pass began, so that a long batch does not run out of time on its way. */
  at: number;
}

/** Whether the person's approval covers this call as it now stands and, if they must be asked again, why. */
export async function consentTo(
  { open, effect, preview, owner, at }: Question,
  approvals: Approvals,
): Promise<Consent> {
  const { asked, call } = open;
  if (asked?.decision?.kind === 'edit') return { reason: REASONS.edited };
  if (asked?.decision?.kind !== 'approve') return {};
  const redeemed = await approvals.redeem({ cardId: asked.cardId, callId: call.id }, owner, effect, at);
  // A proposal has just been checked again, so its age does not matter.
  if (effect.proposal && 'refused' in redeemed && redeemed.refused === 'expired') return { secrets: {} };
  if ('refused' in redeemed) return { reason: REASONS[redeemed.refused] };
  if (hasChanged(asked.item, preview)) return { reason: REASONS.changed };
  const lacksSecret = preview.secrets?.some(({ field, required }) => required && !redeemed.secrets[field]);
  return lacksSecret ? { reason: REASONS.secret_missing } : redeemed;
}
