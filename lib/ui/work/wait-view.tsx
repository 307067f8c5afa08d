import { ChevronRight, MessageCircleQuestionMark } from 'lucide-preact';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { WaitAnswer } from '../../domain/work/wait.ts';
import { useArmed } from '../cards/decision-button.tsx';
import { MessageFiles } from '../files/thread-parts.tsx';
import { focusComposer } from '../panel/composer/composer.tsx';
import { Markdown } from '../panel/markdown/markdown.tsx';
import { useChoice } from '../panel/state/choices.tsx';
import { actOnWork, shownId } from '../panel/state/shown.ts';
import { attempt } from '../panel/state/view.ts';
import type { WaitEntry } from '../panel/thread/entries.ts';
import { PlanCard, PlanSteps } from './plan-card.tsx';
import { counted, stepsOf } from './wording.ts';

interface QuestionCardProps {
  callId: string;
  question: string;
  choices: readonly string[];
  onAnswer(text: string): void;
}

function QuestionCard({ callId, question, choices, onAnswer }: QuestionCardProps): JSX.Element {
  const root = useRef<HTMLElement>(null);
  const armed = useArmed(root);
  const [typed = '', setTyped] = useChoice(`answer:${callId}`);
  const submit = (event: Event): void => {
    event.preventDefault();
    if (typed.trim()) onAnswer(typed.trim());
  };
  return (
    <section ref={root} class="work-card" aria-label="Question" data-question={callId} data-open>
      <header>
        <MessageCircleQuestionMark />
        <strong>Question</strong>
      </header>
      <div class="markdown" data-reply>
        <Markdown text={question} />
      </div>
      {[...new Set(choices)].map((choice) => (
        <button key={choice} type="button" class="button choice" disabled={!armed} onClick={() => onAnswer(choice)}>
          {choice}
        </button>
      ))}
      <form onSubmit={submit}>
        <input
          class="input"
          dir="auto"
          aria-label="Your answer"
          placeholder={choices.length > 0 ? 'Something else' : 'Your answer'}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <button type="submit" class="button" disabled={!typed.trim()}>
          Answer
        </button>
      </form>
    </section>
  );
}

function OpenWait({ entry: { callId, wait } }: { entry: WaitEntry }): JSX.Element {
  const answer = (answer: WaitAnswer): void => {
    focusComposer();
    void actOnWork({ kind: 'answer', callId, answer });
  };
  if (wait.kind === 'question') return <QuestionCard callId={callId} {...wait} onAnswer={(text) => answer({ text })} />;
  const reject = () => attempt({ type: 'stop', conversationId: shownId.peek() }).then(focusComposer);
  return <PlanCard callId={callId} steps={wait.steps} onAnswer={answer} onReject={reject} />;
}

/** A question or a plan: a card while it waits, and afterwards a record of what the person said. */
export function WaitView({ entry, isNewest }: { entry: WaitEntry; isNewest: boolean }): JSX.Element {
  const { wait, answer, isOpen, seq } = entry;
  if (isOpen && isNewest) return <OpenWait entry={entry} />;
  return (
    <div class="run" data-seq={seq}>
      {wait.kind === 'question' ? (
        <div class="markdown">
          <Markdown text={wait.question} />
        </div>
      ) : (
        <details class="work-box">
          <summary>
            <ChevronRight />
            Plan {answer?.steps ? 'approved' : 'not approved'} · {counted(stepsOf(wait.steps, answer).length, 'step')}
          </summary>
          <PlanSteps steps={stepsOf(wait.steps, answer)} />
        </details>
      )}
      {answer?.text && (
        <div class="message">
          <p class="message-bubble" dir="auto" data-answer>
            {answer.text}
          </p>
        </div>
      )}
      {entry.addedFiles && (
        <div class="message">
          <MessageFiles pointer={entry} />
        </div>
      )}
    </div>
  );
}
