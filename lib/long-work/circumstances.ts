import type { Circumstances } from '../gate/policy.ts';
import type { Member } from './team.ts';

/**
 * What the gate must know of long work. A sub-agent is bound by its conversation's plan mode.
 * A run keeps the settings that it began with, but leave to write unattended ends when it is taken back.
 */
export function circumstancesOf(member: Member, stillAllowsUnattended = true): Omit<Circumstances, 'injectionGuard'> {
  const { team, journal, unheard, answeredSinceSteer } = member;
  const { unattended, isUndo, answered } = journal.state;
  // Calls that come after the run's answer are the person's own, such as an Undo.
  const isSteered = unheard.size > 0 && !answered;
  return {
    planning: team.work.planning && !isUndo,
    unattended: unattended && !(team.settings.unattendedWrites && stillAllowsUnattended),
    lastWord: isSteered ? (answeredSinceSteer ? 'card' : 'steer') : undefined,
  };
}
