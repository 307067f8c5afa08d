import { CheckCheck, CircleAlert, CircleCheck, CirclePause, Inbox, LoaderCircle, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Conversation } from '../../domain/conversation.ts';
import type { Finding } from '../../domain/shift.ts';
import { RUN_STATUS_LABELS } from '../kit/labels.ts';
import { timeAgo } from '../panel/history/dates.ts';
import { IconButton } from '../panel/icon-button.tsx';
import { Empty, type InboxContext } from './parts.tsx';

const PAGE = 50;
const ICONS = { finished: CircleCheck, waiting: CirclePause, stopped: CircleAlert, going: LoaderCircle };
const TONES = { finished: 'Done', waiting: 'Waiting for you', stopped: 'Problem', going: 'Answering' };

interface RowProps {
  context: InboxContext;
  tone: keyof typeof ICONS;
  title: string;
  installationId: string;
  detail?: string;
  remark?: string;
  at: number;
  isUnread?: boolean;
  onOpen(): unknown;
  onDismiss?(): unknown;
}

function Row({
  context,
  tone,
  title,
  installationId,
  detail,
  remark,
  at,
  isUnread,
  onOpen,
  onDismiss,
}: RowProps): JSX.Element {
  const Icon = ICONS[tone];
  const installation = context.setting.installations.find(({ id }) => id === installationId);
  const dismiss = (item: Element | null): void => {
    (item?.nextElementSibling ?? item?.previousElementSibling)?.querySelector('button')?.focus();
    onDismiss?.();
  };
  return (
    <li class="inbox-finding" data-unread={isUnread} data-tone={tone}>
      <button
        type="button"
        data-row
        onClick={onOpen}
        onKeyDown={({ key, currentTarget }) => key === 'Delete' && onDismiss && dismiss(currentTarget.parentElement)}
      >
        <Icon role="img" aria-label={TONES[tone]} />
        <span class="inbox-title" dir="auto">
          {title}
        </span>
        {isUnread && <span class="inbox-unread" role="img" aria-label="Unread" />}
        {detail && (
          <span class="inbox-detail" title={detail}>
            {detail}
          </span>
        )}
        <span class="inbox-meta" data-colour={installation?.colour}>
          <span class="inbox-console">{installation?.name ?? installationId}</span>
          {remark && <span>{remark}</span>}
          <time dateTime={new Date(at).toISOString()}>{timeAgo(at, context.now)}</time>
        </span>
      </button>
      {onDismiss && (
        <IconButton
          icon={X}
          label={`Dismiss: ${title}`}
          onClick={() => dismiss(document.activeElement?.closest('li') ?? null)}
        />
      )}
    </li>
  );
}

interface Props {
  context: InboxContext;
  findings: Finding[];
  active: Conversation[];
  onSchedules(): void;
}

export function Findings({ context, findings, active, onSchedules }: Props): JSX.Element {
  const { worker, attempt } = context;
  const [limit, setLimit] = useState(PAGE);
  const waiting = active.filter(({ status }) => status !== 'going');
  // A run that waits is listed once, with the cards.
  const listed = findings.filter(({ conversationId }) => !waiting.some(({ id }) => id === conversationId));
  const unreadIds = findings.filter(({ read }) => !read).map(({ id }) => id);
  const showItsDuty = (id: string): Promise<void> =>
    attempt(worker.shift({ kind: 'read_findings', ids: [id] })).then(onSchedules);
  const conversations = (heading: string, rows: Conversation[]): JSX.Element | false =>
    rows.length > 0 && (
      <section aria-label={heading}>
        <h2 class="inbox-heading">{heading}</h2>
        <ul>
          {rows.map(({ id, title, status, installationId, updatedAt }) => (
            <Row
              key={id}
              {...{ context, title, installationId, at: updatedAt }}
              tone={status === 'going' ? 'going' : 'waiting'}
              remark={status === 'paused' ? RUN_STATUS_LABELS.paused : undefined}
              isUnread={findings.some(({ conversationId, read }) => conversationId === id && !read)}
              onOpen={() => attempt(worker.inbox({ kind: 'open_conversation', id }))}
            />
          ))}
        </ul>
      </section>
    );

  if (findings.length + active.length === 0) {
    return (
      <Empty icon={Inbox} title="Nothing needs you">
        <p>Cards that wait for you arrive here, with what your schedules and watchers find.</p>
        <button type="button" class="button" onClick={onSchedules}>
          Set up a schedule
        </button>
      </Empty>
    );
  }
  return (
    <>
      {conversations('Waiting for you', waiting)}
      {conversations(
        'Answering',
        active.filter(({ status }) => status === 'going'),
      )}
      {listed.length > 0 && (
        <section aria-label="Findings">
          <div class="inbox-heading">
            <h2>Findings</h2>
            <button
              type="button"
              class="inbox-link"
              aria-disabled={unreadIds.length === 0}
              onClick={() => attempt(worker.shift({ kind: 'read_findings', ids: unreadIds }))}
            >
              <CheckCheck />
              Mark all read
            </button>
          </div>
          <ul>
            {listed
              .slice(0, limit)
              .map(({ id, event, title, detail, owner, count, at, read, conversationId, step, url }) => (
                <Row
                  key={id}
                  {...{
                    context,
                    title,
                    detail,
                    at,
                    tone: event,
                    installationId: owner.installationId,
                    isUnread: !read,
                  }}
                  remark={count > 1 ? `${count} times` : undefined}
                  onOpen={() =>
                    conversationId || step || url
                      ? attempt(worker.inbox({ kind: 'open_finding', id }))
                      : showItsDuty(id)
                  }
                  onDismiss={() => attempt(worker.shift({ kind: 'delete_findings', ids: [id] }))}
                />
              ))}
          </ul>
          {listed.length > limit && (
            <button type="button" class="button inbox-more" onClick={() => setLimit(limit * 2)}>
              Show more
            </button>
          )}
        </section>
      )}
    </>
  );
}
