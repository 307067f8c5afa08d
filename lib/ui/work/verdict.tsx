import { Gavel } from 'lucide-preact';
import type { JSX } from 'preact';
import type { EventOf } from '../../domain/events.ts';

export function Verdict({ verdict: { met, reason } }: { verdict: EventOf<'goal_judged'> }): JSX.Element {
  return (
    <p class="verdict" data-met={met}>
      <Gavel />
      <span>
        <strong>{met ? 'The Judge agrees.' : 'The Judge sent it back.'}</strong> {reason}
      </span>
    </p>
  );
}
