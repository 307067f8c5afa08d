import type { Effect } from '../domain/effect.ts';
import type { EventBody } from '../domain/events.ts';
import { Failure } from '../domain/failure.ts';
import { isPursued } from '../domain/work/work.ts';
import { z } from '../domain/zod.ts';
import { goalNotice, setGoal as goalSet } from '../long-work/goals.ts';
import { checkEvidence } from '../long-work/ledger.ts';
import { type Offer, type ToolDefinition, withInput } from './define-tool.ts';

const GOAL = 'goal';

/** Setting a goal changes no data, but it passes the gate so that the injection guard can ask first. */
function goalEffect(verb: 'set' | 'resume', objective: string): Effect {
  const title = verb === 'set' ? 'Set a goal' : 'Resumed the goal';
  return {
    kind: 'hazard',
    connectionId: GOAL,
    access: 'read',
    routine: false,
    hazard: 'own_goal',
    operation: `${verb} goal`,
    title,
    request: objective,
  };
}

const goalConnection: Offer['connection'] = {
  id: GOAL,
  writeMode: async () => 'read_only',
  preview: async ({ operation, request }) => ({
    kind: 'local',
    sentence: 'Keep working on this goal over many rounds, also while you are away.',
    verb: operation,
    target: String(request),
  }),
  send: async () => ({ status: 'done', data: undefined }),
};

export const setGoal: ToolDefinition = {
  name: 'set_goal',
  traits: { running: 'Setting a goal', isEvidence: false, isPrivate: false },
  hints: { role: 'extra', isFolded: true },
  offer({ member }) {
    if (!member?.team.settings.goalCommand || member.assignment) return undefined;
    const { team } = member;
    return withInput({
      description: 'Start long work that may wait. With no objective, resume.',
      input: z.object({ objective: z.string().optional() }),
      connection: goalConnection,
      prepare(input) {
        const { goal, planning } = team.work;
        if (isPursued(goal)) throw new Failure('refused', 'A goal is already being pursued.');
        if (planning) throw new Failure('refused', 'Propose the plan first.');
        const objective = input.objective || (goal?.status === 'complete' ? undefined : goal?.objective);
        if (!objective) throw new Failure('bad_input', 'There is no goal to resume. Give an objective.');
        const effect = goalEffect(input.objective ? 'set' : 'resume', objective);
        return {
          effect,
          present: ({ status }) => ({ status, title: effect.title, output: goalNotice(objective, team.settings) }),
          events: [input.objective ? goalSet(objective, team.settings) : { type: 'goal_changed', status: 'active' }],
        };
      },
    });
  },
};

const OUTPUTS = {
  active: 'Recorded.',
  claimed: 'Recorded. The Judge now checks it.',
  complete: 'The goal is complete. Tell the person.',
  blocked: 'The goal is blocked. Tell the person why.',
};

export const updateGoal: ToolDefinition = {
  name: 'update_goal',
  traits: { running: 'Noting progress', isEvidence: false, isPrivate: false, shownAs: 'product' },
  hints: { comesAndGoes: true },
  offer({ member }) {
    if (!member || member.assignment) return undefined;
    const { team } = member;
    return withInput({
      description: 'Note what was done. evidence lists the [step] numbers that prove it.',
      input: z.object({
        note: z.string().min(1).max(1000),
        evidence: z.array(z.coerce.number()).max(50).optional(),
        status: z.enum(['active', 'complete', 'blocked']).optional(),
      }),
      isOffered: () => team.work.goal?.status === 'active',
      prepare({ note, evidence = [], status: wanted = 'active' }) {
        const { goalCheck } = team.settings;
        if (team.work.goal && goalCheck !== 'off') {
          checkEvidence(team, team.work.goal, evidence);
          if (wanted === 'complete' && evidence.length === 0) {
            throw new Failure('refused', 'A goal is complete only with evidence: the [step] numbers that prove it.');
          }
        }
        const status = wanted === 'complete' && goalCheck === 'ledger_and_judge' ? 'claimed' : wanted;
        const events: EventBody[] = [{ type: 'goal_noted', note, evidence }];
        if (status !== 'active') events.push({ type: 'goal_changed', status });
        return { result: { status: 'done', title: 'Noted progress', output: OUTPUTS[status] }, events };
      },
    });
  },
};
