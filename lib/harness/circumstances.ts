import type { Member } from './team.ts';

/** What the gate must know of the harness. A sub-agent is bound by its conversation's plan mode. */
export function circumstancesOf({ team, journal }: Member): { planning: boolean; unattended: boolean } {
  const { unattended, isUndo } = journal.state;
  return { planning: team.work.planning && !isUndo, unattended: unattended && !team.settings.unattendedWrites };
}
