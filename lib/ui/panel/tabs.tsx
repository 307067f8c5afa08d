import { X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Conversation } from '../../domain/conversation.ts';
import { readTabs } from '../../store/reads.ts';
import { useLiveQuery } from '../kit/use-live-query.ts';
import { IconButton } from './icon-button.tsx';
import { owner, status } from './state/status.ts';
import { act, attempt, view } from './state/view.ts';
import './tabs.css';

const LABELS = { answering: 'Answering', waiting: 'Waiting for you', unread: 'New reply' };

function markOf({ status, unread }: Conversation): keyof typeof LABELS | undefined {
  if (status === 'going') return 'answering';
  if (status === 'waiting' || status === 'paused') return 'waiting';
  return unread ? 'unread' : undefined;
}

export function Dot({ conversation }: { conversation: Conversation }): JSX.Element | null {
  const mark = markOf(conversation);
  return mark ? <span class="dot" data-mark={mark} role="img" aria-label={LABELS[mark]} title={LABELS[mark]} /> : null;
}

export function Tabs(): JSX.Element | null {
  const ownerKey = owner.value;
  const found = useLiveQuery(async () => (ownerKey ? readTabs(ownerKey) : undefined), [ownerKey]);
  const tabs = found?.filter((tab) => tab.ownerKey === ownerKey);
  const tabCount = status.value && !ownerKey ? 0 : tabs?.length;
  const current = view.value.open && !view.value.history ? view.value.conversationId : undefined;
  const row = useRef<HTMLUListElement>(null);

  useEffect(() => {
    if (tabCount !== undefined) void attempt({ type: 'size_toolbar', tabCount });
  }, [tabCount]);
  useEffect(() => {
    // scrollIntoView would scroll the console's page too.
    const reveal = (): void => {
      const tab = row.current?.querySelector<HTMLElement>('[data-current="true"]');
      if (tab) row.current?.scrollTo(tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2, 0);
    };
    reveal();
    addEventListener('resize', reveal);
    return () => removeEventListener('resize', reveal);
  }, [current, tabCount]);

  if (!tabs) return null;
  const scrollSideways = (event: WheelEvent): void => {
    event.preventDefault();
    row.current?.scrollBy(event.deltaX + event.deltaY, 0);
  };
  return (
    <nav aria-label="Conversations">
      <ul class="conversation-tabs" ref={row} onWheel={scrollSideways}>
        {tabs.map((conversation) => {
          const { id: conversationId, title } = conversation;
          const close = () => act({ kind: 'close_tab', conversationId });
          return (
            <li key={conversationId} data-current={conversationId === current}>
              <button
                type="button"
                class="conversation-tab"
                title={title}
                aria-current={conversationId === current}
                onClick={() => act({ kind: 'pick_tab', conversationId })}
                onAuxClick={({ button }) => button === 1 && close()}
              >
                <Dot conversation={conversation} />
                <span>{title}</span>
              </button>
              <IconButton icon={X} label={`Close tab: ${title}`} onClick={close} />
            </li>
          );
        })}
      </ul>
    </nav>
  );
}
