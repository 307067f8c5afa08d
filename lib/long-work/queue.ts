import type { EventBody } from '../domain/events.ts';
import type { QueuedMessage } from '../domain/work/events.ts';
import { isFinishing, record, type WorkModule } from './module.ts';
import { openingEvents } from './opening.ts';
import type { Member, Team } from './team.ts';

export function steerFor({ team, assignment }: Member): QueuedMessage | undefined {
  return assignment ? undefined : team.work.queue.find(({ mode, held }) => mode === 'steer' && !held);
}

/** A steer joins the run that is going, as soon as every call has its result. Sub-agents are told of it too. */
export const steering: WorkModule = (step, member) => {
  if (member.assignment && member.unheard.size > 0 && step.kind === 'model') {
    const told = [...member.unheard].map(
      ([steerId, text]): EventBody => ({
        type: 'notice',
        text: `The person has just written this. Follow it where it bears on your task:\n${text}`,
        steerId,
      }),
    );
    return record(...told);
  }
  const steer = steerFor(member);
  if (!steer || !(step.kind === 'model' || isFinishing(step))) return undefined;
  const { id, text, pointer, localTime } = steer;
  return record({ type: 'message_unqueued', id }, { type: 'message', text, pointer, localTime });
};

export function startQueued(team: Team, message: QueuedMessage): EventBody[] {
  return [...openingEvents(team, message.run, message), { type: 'message_unqueued', id: message.id }];
}

/** The next run starts in the same write that ends this one, so no restart can come between them. */
export const queue: WorkModule = (step, { team, journal, assignment }) => {
  const next = team.work.queue.find(({ held }) => !held);
  if (!next || assignment) return undefined;
  if (journal.state.phase === 'ended') return record(...startQueued(team, next));
  if (step.kind !== 'end' || (step.ending !== 'finished' && step.ending !== 'goal_complete')) return undefined;
  return record({ type: 'run_ended', ending: step.ending }, ...startQueued(team, next));
};
