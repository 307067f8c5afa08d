import { ListChecks, Pencil } from 'lucide-preact';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { WaitAnswer } from '../../domain/work/wait.ts';
import { DecisionButton, useArmed } from '../cards/decision-button.tsx';
import { visible } from '../cards/value.tsx';
import { useChoice, useChoicesRead, useFocusOnOpen } from '../panel/state/choices.tsx';
import { TextForm } from './text-form.tsx';
import { counted, stepsIn } from './wording.ts';

interface PlanCardProps {
  callId: string;
  steps: string[];
  onAnswer(answer: WaitAnswer): void;
  onReject(): void;
}

export function PlanSteps({ steps, isOpen }: { steps: readonly string[]; isOpen?: boolean }): JSX.Element {
  return (
    <ol class="plan-steps" data-reply={isOpen || undefined}>
      {steps.map((step, index) => (
        <li key={index} dir="auto">
          {visible(step)}
        </li>
      ))}
    </ol>
  );
}

export function PlanCard({ callId, steps: proposed, onAnswer, onReject }: PlanCardProps): JSX.Element {
  const root = useRef<HTMLElement>(null);
  const editor = useRef<HTMLTextAreaElement>(null);
  const isRead = useChoicesRead();
  const armed = useArmed(root) && isRead;
  const [edited, setEdited] = useChoice(`plan:${callId}`);
  const [changes, setChanges] = useChoice(`changes:${callId}`);
  const steps = edited === undefined ? proposed : stepsIn(edited);
  useFocusOnOpen(editor, edited !== undefined);
  const edit = (): void =>
    setEdited(proposed.map((step, index) => `${index + 1}. ${step.replace(/\s+/g, ' ')}`).join('\n'));
  const withdraw = (set: typeof setEdited) => (): void => {
    set(undefined);
    root.current?.focus({ preventScroll: true });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Escape' || event.isComposing) return;
    event.preventDefault();
    // Esc leaves the box. Only Discard edits throws them away.
    root.current?.focus({ preventScroll: true });
  };
  return (
    <section ref={root} class="work-card" aria-label="Plan to approve" tabIndex={-1} data-plan={callId} data-open>
      <header>
        <ListChecks />
        <strong>Plan · {counted(steps.length, 'step')}</strong>
        <button type="button" class="thread-link" onClick={edited === undefined ? edit : withdraw(setEdited)}>
          {edited === undefined && <Pencil />}
          {edited === undefined ? 'Edit' : 'Discard edits'}
        </button>
      </header>
      {edited === undefined ? (
        <PlanSteps steps={steps} isOpen />
      ) : (
        <textarea
          ref={editor}
          class="input"
          aria-label="Steps, one a line"
          rows={Math.min(12, proposed.length * 2 + 1)}
          value={edited}
          onInput={(event) => setEdited(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      )}
      <p class="thread-note">Approving the plan approves none of its changes.</p>
      {changes !== undefined ? (
        <TextForm
          label="What should change?"
          verb="Ask"
          text={changes}
          onText={setChanges}
          onSubmit={() => onAnswer({ text: changes, edited })}
          onCancel={withdraw(setChanges)}
        />
      ) : (
        <div class="panel-actions">
          <DecisionButton
            decision="approve"
            tone="primary"
            disabled={!armed || steps.length === 0}
            onDecide={() => onAnswer({ steps })}
          >
            Approve
          </DecisionButton>
          <button type="button" class="button" onClick={() => setChanges('')}>
            Ask for changes
          </button>
          <DecisionButton decision="reject" disabled={!armed} onDecide={onReject}>
            Reject
          </DecisionButton>
        </div>
      )}
    </section>
  );
}
