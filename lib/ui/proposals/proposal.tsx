import {
  ArrowDownUp,
  Check,
  Cpu,
  Link2,
  Link2Off,
  type LucideIcon,
  Pencil,
  Plus,
  TextCursorInput,
  Trash2,
  Undo2,
  Zap,
} from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { CardItem } from '../../domain/card.ts';
import type { Change } from '../../domain/effect.ts';
import { toProblem } from '../../domain/failure.ts';
import { outcomeOf } from '../../domain/receipt.ts';
import { OUTCOME_ICONS, type ReceiptProps } from '../cards/receipt.tsx';
import { Difference, visible } from '../cards/value.tsx';
import './proposals.css';

const ICONS: Record<string, LucideIcon> = {
  setModel: Cpu,
  addContext: Link2,
  removeContext: Link2Off,
  setTrigger: Zap,
  addStep: Plus,
  removeStep: Trash2,
  moveStep: ArrowDownUp,
  setField: TextCursorInput,
};

function Changed({ before, after }: Change): JSX.Element {
  if (before === undefined) return <span>{visible(after ?? '')}</span>;
  return after === undefined ? <del>{visible(before)}</del> : <Difference before={before} after={after} />;
}

/** What a proposal would do, or did. Only the rationale is the model's own account. */
export function Proposal({ effect, preview }: Pick<CardItem, 'effect' | 'preview'>): JSX.Element {
  const Icon = ICONS[effect.operation] ?? Pencil;
  const { sentence = effect.title, changes = [] } = preview;
  const rationale = effect.kind === 'proposal' && effect.rationale;
  const isNamedAbove = changes.length === 1 && sentence.toLowerCase().includes(changes[0]?.field.toLowerCase() ?? '');
  return (
    <>
      <h2>
        <Icon /> {visible(sentence)}
      </h2>
      {rationale && <p class="muted">{visible(rationale)}</p>}
      <dl data-single={isNamedAbove || undefined}>
        {changes.map((change) => (
          <div key={change.field}>
            <dt class={isNamedAbove ? 'visually-hidden' : undefined}>{visible(change.field)}</dt>
            <dd>
              <Changed {...change} />
            </dd>
          </div>
        ))}
      </dl>
    </>
  );
}

const WORDS = {
  done: 'Applied',
  failed: 'Not applied',
  unknown: 'Outcome unknown',
  rejected: 'Dismissed',
  cancelled: 'Cancelled',
};
const UNDO_WORDS: Partial<typeof WORDS> = { done: 'Restored', failed: 'Not restored' };

export function ProposalReceipt({ step: { result }, isUndo, undone, onUndo }: ReceiptProps): JSX.Element {
  const { status, receipt, title, output, reason = output } = result;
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
  const detail = error || (status === 'failed' && reason.split('\n')[0]);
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
