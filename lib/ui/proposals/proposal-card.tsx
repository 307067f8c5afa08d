import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { CardItem, CardReply } from '../../domain/card.ts';
import { toProblem } from '../../domain/failure.ts';
import { DecisionButton, useArmed } from '../cards/decision-button.tsx';
import { Warning } from '../cards/forecast.tsx';
import { actOnEditor, editor } from '../panel/state/status.ts';
import { Proposal } from './proposal.tsx';

type Decision = 'approve' | 'reject';
const KEYS: Record<string, Decision> = { Enter: 'approve', Delete: 'reject', Backspace: 'reject' };

interface ProposalCardProps {
  cardId: string;
  item: CardItem;
  onAnswer(answer: CardReply): Promise<unknown>;
}

export function ProposalCard({ cardId, item, onAnswer }: ProposalCardProps): JSX.Element {
  const root = useRef<HTMLElement>(null);
  const armed = useArmed(root);
  const [sending, setSending] = useState(false);
  const [error, setError] = useState('');
  const disabled = !armed || sending;

  // Shown again to an editor that is opened, or reloaded, while the card waits.
  const sitting = editor.value?.sitting;
  useEffect(() => {
    if (!sitting) return;
    actOnEditor({ kind: 'show_pending', request: item.preview.request });
    return () => actOnEditor({ kind: 'show_pending' });
  }, [sitting]);

  function decide(kind: Decision): void {
    setSending(true);
    onAnswer({ cardId, decisions: { [item.callId]: { kind } } }).catch((failure) => {
      setError(toProblem(failure).message);
      setSending(false);
    });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const decision = KEYS[event.key];
    // Enter on a button is that button's own.
    const isCards = decision === 'reject' || event.target === root.current;
    if (!decision || !isCards || !event.isTrusted || event.repeat || disabled) return;
    event.preventDefault();
    decide(decision);
  }

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the card itself takes Enter and Delete. */}
      <section ref={root} class="proposal" aria-label="Proposal" tabIndex={0} data-card={cardId} onKeyDown={onKeyDown}>
        <Proposal {...item} />
        {item.reason && <Warning>{item.reason}</Warning>}
        {error && (
          <p class="alert" role="alert">
            {error}
          </p>
        )}
        <footer>
          <DecisionButton decision="approve" tone="primary" disabled={disabled} onDecide={() => decide('approve')}>
            Apply
          </DecisionButton>
          <DecisionButton decision="reject" disabled={disabled} onDecide={() => decide('reject')}>
            Dismiss
          </DecisionButton>
          <span class="proposal-keys">
            <kbd>Enter</kbd> applies, <kbd>Del</kbd> dismisses
          </span>
        </footer>
      </section>
      <p class="proposal-waiting" role="status">
        More suggestions may follow — respond to the card above.
      </p>
    </>
  );
}
