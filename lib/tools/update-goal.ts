import type { EventBody } from '../domain/events.ts';
import { Failure } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { checkEvidence } from '../long-work/ledger.ts';
import { defineTool, type ToolFactory } from './define-tool.ts';

const OUTPUTS = {
  active: 'Recorded.',
  claimed: 'Recorded. The Judge now checks it.',
  complete: 'The goal is complete. Tell the person.',
  blocked: 'The goal is blocked. Tell the person why.',
};

export const updateGoal: ToolFactory = ({ member }) => {
  if (!member || member.assignment) return undefined;
  const { team } = member;
  return defineTool({
    name: 'update_goal',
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
};
