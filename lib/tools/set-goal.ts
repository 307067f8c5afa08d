import { Failure } from '../domain/failure.ts';
import { isPursued } from '../domain/work/work.ts';
import { z } from '../domain/zod.ts';
import { goalEffect, goalNotice, setGoal as goalSet } from '../long-work/goals.ts';
import { defineTool, type ToolFactory } from './define-tool.ts';

export const setGoal: ToolFactory = ({ member }) => {
  if (!member?.team.settings.goalCommand || member.assignment) return undefined;
  const { team } = member;
  return defineTool({
    name: 'set_goal',
    description: 'Start long work that may wait. With no objective, resume.',
    input: z.object({ objective: z.string().optional() }),
    isOffered: () => !isPursued(team.work.goal) && !team.work.planning,
    prepare(input) {
      const { goal } = team.work;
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
};
