import './proposals.css';
import {
  ArrowDownUp,
  Cpu,
  Link2,
  Link2Off,
  type LucideIcon,
  Pencil,
  Plus,
  TextCursorInput,
  Trash2,
  Zap,
} from 'lucide-preact';
import type { JSX } from 'preact';
import type { CardItem } from '../../domain/card.ts';
import type { Change } from '../../domain/effect.ts';
import { Difference, visible } from '../cards/value.tsx';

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
  const rationale = effect.proposal?.rationale;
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
