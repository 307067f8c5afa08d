import { CornerDownLeft, MessageSquare } from 'lucide-preact';
import type { JSX } from 'preact';
import { focusComposer } from '../composer/composer.tsx';
import { sendMessage } from '../state/draft.ts';
import { status } from '../state/status.ts';

const ANY_SCREEN = ['What can you do on this console?', 'Has anything failed today?'];

export function Welcome(): JSX.Element | null {
  const { installation, problem, starters = [] } = status.value ?? {};
  // An invitation to ask would contradict the notice below it.
  if (problem) return null;
  const ask = (question: string): void => {
    focusComposer();
    void sendMessage(question);
  };
  return (
    <div class="welcome">
      <MessageSquare />
      <h2>Ask about {installation?.name}</h2>
      <p class="muted">The copilot knows which screen you are on, and can do only what you can.</p>
      <ul aria-label="Suggestions">
        {(starters.length > 0 ? starters : ANY_SCREEN).map((question) => (
          <li key={question}>
            <button type="button" onClick={() => ask(question)}>
              {question}
              <CornerDownLeft />
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
