import { ArrowDown, CornerDownLeft, MessageSquare } from 'lucide-preact';
import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isUnderway } from '../../../domain/conversation.ts';
import { undoLeft } from '../../../domain/receipt.ts';
import type { Starter } from '../../../domain/starter.ts';
import { QueuedMessages } from '../../work/queued-messages.tsx';
import { focusComposer } from '../composer/composer.tsx';
import { IconButton } from '../icon-button.tsx';
import { Choices } from '../state/choices.tsx';
import { sending, sendMessage } from '../state/draft.ts';
import { laterViews } from '../state/later-views.ts';
import { type Shown, showEarlier } from '../state/shown.ts';
import { status, stepsWithoutModel } from '../state/status.ts';
import { request } from '../state/worker-port.ts';
import { groupRuns, type RunEvents } from './runs.ts';
import './thread.css';

function Welcome(): JSX.Element | null {
  const { installation, problem, starters = [] } = status.value ?? {};
  const offered = problem ? stepsWithoutModel.value : starters;
  // An invitation to ask would contradict the notice below it.
  if (offered.length === 0) return null;
  const ask = ({ question, step }: Starter): void => {
    focusComposer();
    void sendMessage(question, undefined, step && { name: step });
  };
  return (
    <div class="welcome">
      <MessageSquare />
      <h2>Ask about {installation?.name}</h2>
      <p class="muted">The copilot knows which screen you are on, and can do only what you can.</p>
      <ul aria-label="Suggestions">
        {offered.map((starter) => (
          <li key={starter.question}>
            <button type="button" onClick={() => ask(starter)}>
              {starter.question}
              <CornerDownLeft />
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

const NEAR_END = 24;

/** Keeps a scroller at its end while the reader is there, and lets go as soon as they scroll up or open something. */
function useFollowing(scroller: RefObject<HTMLElement | null>): { isAway: boolean; follow(): void } {
  const following = useRef(true);
  const [isAway, setAway] = useState(false);
  const follow = (): void => {
    following.current = true;
    scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  };

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box?.firstElementChild) return;
    const isAtEnd = (): boolean => box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END;
    let lastTop = 0;
    let isPressed = false;
    const update = (): void => {
      if (isAtEnd()) following.current = true;
      else if (box.scrollTop < lastTop) following.current = false;
      lastTop = box.scrollTop;
      setAway(!following.current);
    };
    const observer = new ResizeObserver(() => {
      update();
      // Moving the thread between a press and its release would lose the click.
      if (following.current && !isPressed) follow();
      lastTop = box.scrollTop;
    });
    observer.observe(box);
    observer.observe(box.firstElementChild);
    box.addEventListener('scroll', update);
    box.addEventListener('click', ({ target }) => {
      if ((target as Element).closest('summary, .claim-source, .thread-link')) following.current = false;
    });
    const listening = new AbortController();
    const release = (): void => {
      if (!isPressed) return;
      isPressed = false;
      // After the click, which may let go.
      setTimeout(() => following.current && follow());
    };
    box.addEventListener('pointerdown', ({ button }) => {
      isPressed = button === 0;
    });
    for (const type of ['pointerup', 'pointercancel', 'blur']) addEventListener(type, release, listening);
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, []);

  return { isAway, follow };
}

export function Thread({ shown: { id, conversation, events } }: { shown: Shown }): JSX.Element {
  const RunView = laterViews.value?.RunView;
  const scroller = useRef<HTMLDivElement>(null);
  const runs = useRef<RunEvents[]>([]);
  runs.current = groupRuns(events, runs.current);
  const spent = [...undoLeft(events)].flatMap(([callId, { calls, isUndone }]) =>
    calls.length === 0 ? [[callId, isUndone] as const] : [],
  );
  const undone = useMemo(() => new Map(spent), [String(spent)]);
  const newest = runs.current.at(-1);
  const { isAway, follow } = useFollowing(scroller);
  useLayoutEffect(() => sending.subscribe((isSending) => isSending && follow()), []);
  // Undo and Rerun may be pressed far up the thread, and their card is at its end.
  const pressed = newest?.events.find(({ type }) => type === 'undo_requested' || type === 'calls_requested')?.seq;
  useLayoutEffect(() => void (pressed !== undefined && follow()), [pressed]);

  const isIdle = conversation !== undefined && !conversation.imported && !isUnderway(conversation);
  return (
    <main class="thread" data-run-id={newest?.id} data-run-status={conversation?.status}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it. */}
      <div class="thread-scroller" ref={scroller} tabIndex={0} role="log" aria-label="Conversation">
        <div class="thread-runs">
          {(events[0]?.seq ?? 0) > 0 && (
            <button type="button" class="thread-link thread-earlier" onClick={() => showEarlier()}>
              Show earlier messages
            </button>
          )}
          <Choices conversationId={id} save={(choice) => request({ type: 'save_choice', ...choice })}>
            {RunView &&
              runs.current.map((run) => (
                <RunView
                  key={run.events[0]?.seq}
                  conversationId={id}
                  run={run}
                  isNewest={run === newest}
                  isGoing={run === newest && conversation?.status === 'going'}
                  isIdle={isIdle}
                  undone={undone}
                />
              ))}
            <QueuedMessages queue={conversation?.work?.queue} />
          </Choices>
          {!newest && <Welcome />}
        </div>
      </div>
      {isAway && <IconButton icon={ArrowDown} label="Jump to the latest" onClick={follow} />}
    </main>
  );
}
