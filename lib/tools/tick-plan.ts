import { Failure } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

export const tickPlan: ToolDefinition = {
  name: 'tick_plan',
  traits: { running: 'Ticking off a step', isEvidence: false, isPrivate: false },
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
