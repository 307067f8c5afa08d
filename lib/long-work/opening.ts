import type { EventBody, EventOf } from '../domain/events.ts';
import { Failure } from '../domain/failure.ts';
import type { ToolCall } from '../domain/model.ts';
import type { Run } from '../domain/run.ts';
import { parseCommand } from '../domain/work/commands.ts';
import type { Aims } from '../domain/work/work.ts';
import { goalNotice, setGoal } from './goals.ts';
import { GATHER_SHIFT, HANDOVER_NOTICE } from './handover.ts';
import { notice } from './module.ts';
import { type Team, workSettingsOf } from './team.ts';

export interface TypedMessage extends Pick<EventOf<'message'>, 'text' | 'pointer' | 'localTime' | 'replaces'> {
  /** The call that the run makes before it asks the model. */
  step?: Omit<ToolCall, 'id'>;
}

function stepRequest(step: Omit<ToolCall, 'id'>): EventBody {
  // Nine letters and digits are the one shape of id that every provider takes.
  return { type: 'step_requested', call: { ...step, id: crypto.randomUUID().replace('-', '').slice(0, 9) } };
}

const PLAN_NOTICE =
  'Plan first. Read what you need, then call propose_plan. Every change is refused until the person approves the plan.';

/** Only a run that was cut short leaves its plan in force, or a model that never ticks a step would turn Plan first off. */
function continuesPlan({ lead: { journal, lastEnd } }: Team, { plan }: Aims): boolean {
  const wasCutShort = journal.state.phase === 'ended' && !['finished', 'goal_complete'].includes(lastEnd?.ending ?? '');
  return wasCutShort && (plan?.some(({ done }) => !done) ?? false);
}

/** The events with which a message starts a run, its command included. */
export function openingEvents(team: Team, run: Run, message: TypedMessage): EventBody[] {
  const { text, pointer, localTime, replaces, step } = message;
  const settings = workSettingsOf(run);
  const command = parseCommand(text, settings);
  if (command?.argument && !command.rest)
    throw new Failure('bad_input', `Write ${command.argument} after /${command.name}.`);
  const started: EventBody = { type: 'run_started', run };
  if (command?.name === 'compact') {
    if (team.lead.journal.transcript.messages.length === 0)
      throw new Failure('bad_input', 'There is nothing to compact yet.');
    return [started, { type: 'compaction_wanted', cause: 'asked', guidance: command.rest || undefined }];
  }

  const aims = replaces === undefined ? team.work : team.aimsBefore(replaces);
  const events: EventBody[] = [started];
  // First, so that an edit of this message in turn goes back to the same place.
  const hasAims = [aims, team.work].some(({ planning, plan, goal }) => planning || plan || goal);
  if (replaces !== undefined && hasAims) events.push({ type: 'aims_rewound', aims });
  const carried = replaces === undefined ? undefined : team.filesOf.get(replaces);
  const withFiles = carried ? { ...pointer, addedFiles: [...carried, ...(pointer.addedFiles ?? [])] } : pointer;
  events.push({ type: 'message', text, pointer: withFiles, localTime, replaces });
  const plansFirst = settings.planFirst && run.settings.provider && !continuesPlan(team, aims);
  if (command?.name === 'plan' || aims.planning || plansFirst) {
    events.push({ type: 'plan_requested' }, notice(PLAN_NOTICE));
  }
  if (command?.name === 'goal')
    events.push(setGoal(command.rest, settings), notice(goalNotice(command.rest, settings)));
  if (command?.name === 'handover') events.push(notice(HANDOVER_NOTICE));
  const skill = settings.skills.find(({ name }) => name === command?.name);
  if (skill) events.push(notice(`Follow the skill "${skill.name}":\n${skill.instructions}`));
  // Last, since nothing may part a call from its result.
  if (command?.name === 'handover') {
    const { name, traits } = GATHER_SHIFT;
    events.push(stepRequest({ name, traits, arguments: JSON.stringify({ words: command.rest }) }));
  } else if (step) events.push(stepRequest(step));
  return events;
}

/** With no events, a run answers the last message again. One that was to compact has no message of its own. */
export function retryEvents({ lead }: Team): EventBody[] {
  const { compactionWanted, firstStep } = lead.journal.state;
  if (firstStep) return [stepRequest(firstStep.call)];
  const { cause, guidance } = compactionWanted ?? {};
  return cause === 'asked' ? [{ type: 'compaction_wanted', cause, guidance }] : [];
}
