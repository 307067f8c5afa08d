import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ConversationEvent } from '../../domain/events.ts';
import { toProblem } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import { readConversation, readEvents } from '../../store/reads.ts';
import { ApprovalCard } from '../cards/approval-card.tsx';
import { useLiveQuery } from '../kit/use-live-query.ts';
import { liveReplies, request, status } from './worker-port.ts';

const conversationId = crypto.randomUUID();

function Entry({
  event,
  isLast,
  installation,
}: {
  event: ConversationEvent;
  isLast: boolean;
  installation: Installation;
}): JSX.Element | null {
  if (event.type === 'message') return <p data-message>{event.text}</p>;
  if (event.type === 'model_step' && event.reply.text) return <p data-reply>{event.reply.text}</p>;
  if (event.type === 'tool_step') return <p data-step={event.result.status}>{event.result.title}</p>;
  if (event.type === 'run_ended' && event.problem)
    return (
      <p data-reply role="alert">
        {event.problem.message}
      </p>
    );
  if (event.type !== 'card_raised' || !isLast) return null;
  return (
    <ApprovalCard
      card={event.card}
      calls={[]}
      installation={installation}
      onAnswer={(answer) => request({ type: 'answer_card', conversationId, answer })}
    />
  );
}

export function Panel(): JSX.Element | null {
  const [text, setText] = useState('');
  const [error, setError] = useState('');
  const [events = [], conversation] =
    useLiveQuery(async () => [await readEvents(conversationId), await readConversation(conversationId)] as const, []) ??
    [];
  if (!status.value) return null;
  const { installation, problem } = status.value;
  const send = () =>
    request({ type: 'send', conversationId, text }).then(
      () => setText(''),
      (failure) => setError(toProblem(failure).message),
    );
  return (
    <main data-run-status={conversation?.status} data-run-id={events.at(-1)?.runId}>
      {events.map((event) => (
        <div key={event.seq} data-run={event.runId}>
          <Entry event={event} isLast={event === events.at(-1)} installation={installation} />
        </div>
      ))}
      <p>{liveReplies.value[conversationId]?.text}</p>
      {(error || problem) && (
        <p role="alert" data-problem>
          {error || problem?.message}
        </p>
      )}
      <textarea
        aria-label="Message"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
          event.preventDefault();
          void send();
        }}
      />
    </main>
  );
}
