import type { JSX } from 'preact';
import type { Conversation } from '../../domain/conversation.ts';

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
