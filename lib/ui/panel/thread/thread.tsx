import { ArrowDown } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { isUnderway } from '../../../domain/conversation.ts';
import { undoLeft } from '../../../domain/receipt.ts';
import { QueuedMessages } from '../../work/queued-messages.tsx';
import { IconButton } from '../icon-button.tsx';
import { Choices } from '../state/choices.tsx';
import { sending } from '../state/draft.ts';
import { laterViews } from '../state/later-views.ts';
import { type Shown, showEarlier } from '../state/shown.ts';
import { request } from '../state/worker-port.ts';
import { groupRuns, type RunEvents } from './runs.ts';
import { useFollowing } from './use-following.ts';
import { Welcome } from './welcome.tsx';
import './thread.css';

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
