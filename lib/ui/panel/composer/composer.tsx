import { ArrowUp, Square } from 'lucide-preact';
import { createRef, type JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { type Conversation, isUnderway } from '../../../domain/conversation.ts';
import { AddFileButton, ComposerFiles } from '../../files/composer-files.tsx';
import { draft, sendDraft, sending, setDraft } from '../state/draft.ts';
import { shown, shownId } from '../state/shown.ts';
import { status } from '../state/status.ts';
import { attempt, refusal, view } from '../state/view.ts';
import { MessageBox } from './message-box.tsx';
import './composer.css';

const box = createRef<HTMLTextAreaElement>();

/** Does nothing while the keyboard is in the console's page. */
export function focusComposer(): void {
  if (document.hasFocus()) box.current?.focus();
}

function hintFor(conversation: Conversation | undefined, text: string): string {
  if (conversation?.status === 'waiting' && !text) return 'Waiting for your answer above';
  if (!conversation || !isUnderway(conversation)) return text && 'Shift+Enter for a new line';
  return text && 'Enter sends this once the reply has ended';
}

export function Composer(): JSX.Element {
  const conversation = shown.value?.conversation;
  const text = draft.value ?? '';
  const underway = conversation !== undefined && isUnderway(conversation);

  useLayoutEffect(focusComposer, [shownId.value, view.value.open, view.value.quote]);
  useLayoutEffect(() => {
    // Focus that the page hands to the frame lands on the body. A click that selects text is left alone.
    const onFocus = () => setTimeout(() => document.querySelector('body:focus-within, :active') ?? focusComposer());
    addEventListener('focus', onFocus);
    return () => removeEventListener('focus', onFocus);
  }, []);

  if (conversation?.imported) return <p class="composer-note">This conversation was imported, and is for reading.</p>;
  const press = (): void => {
    focusComposer();
    if (underway) void attempt({ type: 'stop', conversationId: conversation.id });
    else void sendDraft();
  };
  const onText = (typed: string): void => {
    if (refusal.peek()?.cause === 'bad_input') refusal.value = undefined;
    setDraft(typed);
  };
  return (
    <div class="composer">
      {status.value?.takesFiles && <ComposerFiles />}
      <MessageBox
        box={box}
        label="Message"
        placeholder="Ask, or say what to change"
        text={text}
        readOnly={sending.value}
        onText={onText}
        onSubmit={sendDraft}
      />
      <div class="composer-bar">
        <span>{sending.value ? 'Sending…' : hintFor(conversation, text)}</span>
        <AddFileButton />
        <button
          type="button"
          class={underway ? 'button' : 'button primary'}
          aria-label={underway ? 'Stop' : 'Send'}
          title={underway ? 'Stop' : 'Send (Enter)'}
          disabled={!underway && !text.trim()}
          onClick={press}
        >
          {underway ? <Square class="composer-stop" /> : <ArrowUp />}
        </button>
      </div>
    </div>
  );
}
