import type { Circumstances } from '../gate/policy.ts';
import type { Member } from './team.ts';

/** What the gate must know of the harness. A sub-agent is bound by its conversation's plan mode. */
export function circumstancesOf(member: Member): Omit<Circumstances, 'injectionGuard'> {
  const { team, journal, unheard, answeredSinceSteer } = member;
  const { unattended, isUndo, answered } = journal.state;
  // Calls that come after the run's answer are the person's own, such as an Undo.
  const isSteered = unheard.size > 0 && !answered;
  return {
    planning: team.work.planning && !isUndo,
    unattended: unattended && !team.settings.unattendedWrites,
    lastWord: isSteered ? (answeredSinceSteer ? 'card' : 'steer') : undefined,
  };
}
