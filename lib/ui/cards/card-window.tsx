import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Card, CardReply, CardWindowPlace } from '../../domain/card.ts';
import { readInstallation } from '../../settings/installations.ts';
import { findEventBefore } from '../../store/reads.ts';
import { askWorker } from '../kit/ask-worker.ts';
import { followPeople } from '../kit/stand-ins.tsx';
import { useLiveQuery } from '../kit/use-live-query.ts';
import { Choices } from '../panel/state/choices.tsx';
import { ApprovalCard } from './approval-card.tsx';

async function readOpenCard({ conversationId, cardId }: CardWindowPlace): Promise<Card | null> {
  const last = await findEventBefore(conversationId, Infinity, (event) =>
    event.type === 'card_raised'
      ? event.card.id === cardId
      : event.type === 'card_answered'
        ? event.answer.cardId === cardId
        : event.type === 'run_ended' && !event.agentId,
  );
  return last?.type === 'card_raised' ? last.card : null;
}

/** A card in a window of the extension's own, which no page can cover. */
export function CardWindow({ place }: { place: CardWindowPlace }): JSX.Element | undefined {
  const card = useLiveQuery(() => readOpenCard(place), []);
  const installation = useLiveQuery(() => readInstallation(place.installationId), []);
  useEffect(() => followPeople(place.conversationId, place.installationId), []);
  if (card === undefined || !installation) return undefined;
  const onAnswer = (answer: CardReply) => askWorker({ type: 'answer_card', ...place, answer }).then(() => close());
  return (
    <main class="card-window">
      <h1>Asked beside {installation.name}</h1>
      {card ? (
        <Choices conversationId={place.conversationId} save={(choice) => askWorker({ type: 'save_choice', ...choice })}>
          <ApprovalCard card={card} calls={[]} installation={installation} onAnswer={onAnswer} />
        </Choices>
      ) : (
        <p class="notice">This card is no longer waiting. You can close this window.</p>
      )}
    </main>
  );
}
