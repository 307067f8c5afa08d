import type { JSX } from 'preact';
import type { Card, CardReply, Decision } from '../../domain/card.ts';
import type { Installation } from '../../domain/installation.ts';
import type { ToolCall } from '../../domain/model.ts';

export interface ApprovalCardProps {
  card: Card;
  /** The tool calls that the card asks about, as they now stand. */
  calls: readonly ToolCall[];
  installation: Installation;
  onAnswer(answer: CardReply): Promise<unknown>;
}

/** A card that still waits for its answer. */
export function ApprovalCard({ card, installation, onAnswer }: ApprovalCardProps): JSX.Element {
  const decideAll = (decision: Decision) =>
    onAnswer({ cardId: card.id, decisions: Object.fromEntries(card.items.map(({ callId }) => [callId, decision])) });
  return (
    <section aria-label="Approval" data-card={card.id} data-colour={installation.colour}>
      {card.items.map(({ callId, effect, preview }) => (
        <p key={callId}>{preview.sentence ?? effect.operation}</p>
      ))}
      <button
        type="button"
        class="button primary"
        data-decision="approve"
        onClick={() => decideAll({ kind: 'approve' })}
      >
        Approve
      </button>
      <button type="button" class="button" data-decision="reject" onClick={() => decideAll({ kind: 'reject' })}>
        Reject
      </button>
    </section>
  );
}
