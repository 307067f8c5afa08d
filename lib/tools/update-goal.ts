import type { EventBody } from '../domain/events.ts';
import { Failure } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { checkEvidence } from '../long-work/ledger.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

const OUTPUTS = {
  active: 'Recorded.',
  claimed: 'Recorded. The Judge now checks it.',
  complete: 'The goal is complete. Tell the person.',
  blocked: 'The goal is blocked. Tell the person why.',
};

export const updateGoal: ToolDefinition = {
  name: 'update_goal',
  traits: { running: 'Noting progress', isEvidence: false, isPrivate: false, shownAs: 'product' },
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
