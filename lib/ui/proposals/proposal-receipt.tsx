import { Check, Undo2 } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { PROPOSAL_TOOLS } from '../../domain/editor.ts';
import { toProblem } from '../../domain/failure.ts';
import type { ToolCall } from '../../domain/model.ts';
import { outcomeOf } from '../../domain/receipt.ts';
import { OUTCOME_ICONS, type ReceiptProps } from '../cards/receipt.tsx';
import { visible } from '../cards/value.tsx';
import { Proposal } from './proposal.tsx';

const WORDS = {
  done: 'Applied',
  failed: 'Not applied',
  unknown: 'Outcome unknown',
  rejected: 'Dismissed',
  cancelled: 'Cancelled',
};
const UNDO_WORDS: Partial<typeof WORDS> = { done: 'Restored', failed: 'Not restored' };

export function isProposal({ name }: ToolCall): boolean {
  return Object.values(PROPOSAL_TOOLS).includes(name);
}

export function ProposalReceipt({ step: { result }, isUndo, undone, onUndo }: ReceiptProps): JSX.Element {
  const { status, receipt, title, output } = result;
  const outcome = outcomeOf(result);
  const [error, setError] = useState('');
  if (status === 'done' && receipt?.automatic) {
    return (
      <section class="proposal" aria-label="Applied automatically" data-receipt={outcome}>
        <Proposal {...receipt.automatic} />
        <p class="proposal-receipt">
          <Check /> Applied automatically
        </p>
      </section>
    );
  }
  const Icon = undone ? Undo2 : OUTCOME_ICONS[outcome];
  const word = undone ? 'Undone' : (isUndo && UNDO_WORDS[status]) || WORDS[status];
  // Any further line of a refusal is advice to the model.
  const detail = error || (status === 'failed' && output.split('\n')[0]);
  return (
    <div class="proposal-receipt" data-receipt={outcome}>
      <Icon />
      <p data-receipt-text>
        {word} — {visible(receipt?.sentence ?? title)}
        {detail && <small role={error ? 'alert' : undefined}>{detail}</small>}
      </p>
      {receipt?.inverse && onUndo && !undone && (
        <button
          type="button"
          class="receipt-action"
          onClick={() => onUndo().catch((failure) => setError(toProblem(failure).message))}
        >
          <Undo2 /> Undo
        </button>
      )}
    </div>
  );
}
