import { Failure } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

export const proposePlan: ToolDefinition = {
  name: 'propose_plan',
  traits: { running: 'Proposing a plan', isEvidence: false, isPrivate: false },
  hints: { comesAndGoes: true },
  offer({ member }) {
    if (!member || member.assignment) return undefined;
    return withInput({
      description: 'Show the person your plan, and wait for their approval.',
      input: z.object({ steps: z.array(z.string()).min(1).max(30) }),
      isOffered: () => member.team.work.planning,
      prepare(input, _signal, { answer }) {
        if (!answer) return { wait: { kind: 'plan', steps: input.steps } };
        const { steps, text, edited } = answer;
        if (!steps) {
          const start = edited ? `\nThey edited the plan first. Redraft from their version:\n${edited}` : '';
          const output = `Not approved. The person says: ${text}${start}`;
          return { result: { status: 'done', title: 'Proposed a plan', output } };
        }
        const list = steps.map((step, index) => `${index + 1}. ${step}`).join('\n');
        const output = `Approved:\n${list}\nCarry it out, and call tick_plan after each step. Changes still ask as usual.`;
        return {
          result: { status: 'done', title: 'Proposed a plan', output },
          events: [{ type: 'plan_approved', steps }],
        };
      },
    });
  },
};

export const tickPlan: ToolDefinition = {
  name: 'tick_plan',
  traits: { running: 'Ticking off a step', isEvidence: false, isPrivate: false },
  hints: { comesAndGoes: true },
  offer({ member }) {
    if (!member || member.assignment) return undefined;
    return withInput({
      description: 'Mark a step of the approved plan as done, by its number.',
      input: z.object({ step: z.coerce.number() }),
      isOffered: () => member.team.work.plan !== undefined,
      prepare({ step }) {
        const { plan = [] } = member.team.work;
        const text = plan[step - 1]?.text;
        if (text === undefined) throw new Failure('bad_input', `The plan has steps 1 to ${plan.length}.`);
        return {
          result: { status: 'done', title: `Finished step ${step}`, output: `Done: ${text}` },
          events: [{ type: 'plan_step_done', step }],
        };
      },
    });
  },
};
