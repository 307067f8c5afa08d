import { ArrowUp, Square } from 'lucide-preact';
import { type ComponentType, createRef, type JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { isUnderway } from '../../../domain/conversation.ts';
import { AddFileButton, ComposerFiles } from '../../files/composer-files.tsx';
import { openWait } from '../../work/banner.ts';
import { useCommandMenu } from '../../work/command-menu.tsx';
import { draft, isAside, sendDraft, sending, setDraft, typeDraft } from '../state/draft.ts';
import { type Shown, shown, shownId } from '../state/shown.ts';
import { status } from '../state/status.ts';
import { attempt, refusal, view } from '../state/view.ts';
import { binding } from '../state/worker-port.ts';
import type { MentionMenuProps } from './mention-menu.tsx';
import { MessageBox, type Suggestions } from './message-box.tsx';
import './composer.css';

const box = createRef<HTMLTextAreaElement>();

/** Does nothing while the keyboard is in the console's page. */
export function focusComposer(): void {
  if (document.hasFocus()) box.current?.focus();
}

function hintFor({ conversation, events }: Shown, text: string): string {
  if (!text) return conversation || !status.value?.commands ? '' : 'Type / for commands, @ for names';
  if (!conversation || !isUnderway(conversation)) return 'Shift+Enter for a new line';
  const wait = isAside.value ? undefined : openWait(events);
  const isCommand = status.value?.commands?.some(({ name }) => text.split(/\s/, 1)[0] === `/${name}`);
  if (wait?.kind === 'question' && !isCommand) return 'Enter answers the question';
  if (wait?.kind === 'plan' && !isCommand) return 'Enter asks for changes to the plan';
  return status.value?.steers && !isCommand ? 'Enter steers the next step' : 'Enter sends after this reply';
}

export function Composer({ MentionMenu }: { MentionMenu?: ComponentType<MentionMenuProps> }): JSX.Element {
  const conversation = shown.value?.conversation;
  const text = draft.value ?? '';
  const underway = conversation !== undefined && isUnderway(conversation);
  const [commandMenu, suggestions] = useCommandMenu(text, setDraft);
  const [matches, setMatches] = useState<Suggestions>();

  useLayoutEffect(focusComposer, [shownId.value, view.value.open, view.value.quote]);
  useLayoutEffect(() => {
    // Focus that the page hands to the frame lands on the body. A click that selects text is left alone.
    const onFocus = () => setTimeout(() => document.querySelector('body:focus-within, :active') ?? focusComposer());
    addEventListener('focus', onFocus);
    return () => removeEventListener('focus', onFocus);
  }, []);

  if (conversation?.imported) return <p class="composer-note">This conversation was imported, and is for reading.</p>;
  const press = ({ detail }: MouseEvent): void => {
    focusComposer();
    // Send turns into Stop between the halves of a double click.
    if (detail > 1) return;
    if (underway) void attempt({ type: 'stop', conversationId: conversation.id });
    else void sendDraft();
  };
  const onText = (typed: string): void => {
    if (refusal.peek()?.cause === 'bad_input') refusal.value = undefined;
    typeDraft(typed);
  };
  return (
    <div class="composer" data-sending={sending.value || undefined}>
      {status.value?.takesFiles && <ComposerFiles />}
      {commandMenu}
      {MentionMenu && <MentionMenu box={box} text={text} onSuggestions={setMatches} />}
      <MessageBox
        box={box}
        label="Message"
        placeholder="Ask, or say what to change"
        text={text}
        suggestions={suggestions ?? matches}
        onText={onText}
        onSubmit={sendDraft}
      />
      <div class="composer-bar">
        <span>{sending.value ? 'Sending…' : shown.value && hintFor(shown.value, text)}</span>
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

const FIELDS = 'textarea, select, dialog, dialog *, input:not([type=checkbox], [type=radio])';

/** What was typed before the frame knew which conversation it shows, in order. */
const early: (() => void)[] = [];

function inTurn(step: () => void): void {
  if (binding.peek()) step();
  else early.push(step);
}

function append(text: string): void {
  typeDraft((draft.peek() ?? '') + text);
}

/** What a key does in the composer, for the moment before that is drawn or can take the focus. */
function stepFor({ key, shiftKey }: KeyboardEvent): (() => void) | undefined {
  if (key === 'Enter') return shiftKey ? () => append('\n') : sendDraft;
  if (key === 'Backspace') return () => typeDraft((draft.peek() ?? '').replace(/.$/su, ''));
  return /^.$/u.test(key) ? () => append(key) : undefined;
}

function onKeyDown(event: KeyboardEvent): void {
  const target = event.target as Element;
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  const step = stepFor(event);
  if (!step || isShortcut || event.defaultPrevented || target.matches(FIELDS)) return;
  if (view.peek().history || shown.peek()?.conversation?.imported) return;
  // A control keeps Space and Enter. A letter starts a message, so the spaces and the Enter after it press nothing.
  if (target !== document.body && !/^\S$/u.test(event.key)) return;
  focusComposer();
  if (target !== document.body) return;
  event.preventDefault();
  inTurn(step);
}

/** Whatever is typed in the panel, outside a field of its own, is for the composer. */
export function steerKeys(): void {
  addEventListener('keydown', onKeyDown);
  addEventListener('paste', ({ target, clipboardData }) => {
    const text = clipboardData?.getData('text');
    if (text && target === document.body && !view.peek().history) inTurn(() => append(text));
  });
  // After the view, which comes with the binding, has been set.
  binding.subscribe((bound) => bound && queueMicrotask(() => early.splice(0).map((step) => step())));
}
