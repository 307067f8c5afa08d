import { MessageCircleQuestionMark } from 'lucide-preact';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { useArmed } from '../cards/use-armed.ts';
import { Markdown } from '../panel/markdown/markdown.tsx';
import { useChoice } from '../panel/state/choices.tsx';

interface QuestionCardProps {
  callId: string;
  question: string;
  choices: readonly string[];
  onAnswer(text: string): void;
}

export function QuestionCard({ callId, question, choices, onAnswer }: QuestionCardProps): JSX.Element {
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
