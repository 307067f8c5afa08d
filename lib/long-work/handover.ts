import type { ReceiptOutcome } from '../domain/effect.ts';
import { outcomeOf } from '../domain/receipt.ts';
import type { KnownTool } from '../domain/tool.ts';
import type { Work } from '../domain/work/work.ts';
import { describeLedger } from './ledger.ts';
import type { Team } from './team.ts';

export const GATHER_SHIFT: KnownTool = {
  name: 'gather_shift',
  attempt: 'to gather the shift',
  traits: { running: 'Gathering the shift', isEvidence: false, isPrivate: true },
};

export const OUTCOME_HEADINGS: [ReceiptOutcome, string][] = [
  ['unknown', 'Sent with an unknown outcome, not to be repeated'],
  ['partly', 'Made only in part'],
  ['under_way', 'Still under way when last read'],
  ['sent', 'Sent, with no way to confirm the result'],
  ['unchanged', 'Accepted, but nothing changed'],
  ['refused', 'Refused'],
  ['done', 'Changes made'],
];
/** The built-in skill behind /handover. */
export const HANDOVER_NOTICE = `Write a short handover for the next person on duty, under the headings Findings, Changes, Unknown outcomes and Open work. Take findings from tool results. Take the rest only from the shift's record, which follows, and write "None" where it has nothing. Write each id that has an address as a Markdown link to that full address. Call no tool.`;

export function describeWork({ goal, plan, planning }: Work): string {
  const lines = [
    goal &&
      `Goal (${goal.status}, round ${goal.round} of ${goal.roundLimit}): ${goal.objective}\n${describeLedger(goal)}`,
    plan &&
      `Approved plan:\n${plan.map(({ text, done }, index) => `${index + 1}. [${done ? 'x' : ' '}] ${text}`).join('\n')}`,
    planning && 'No plan is approved yet: call propose_plan before any change.',
  ];
  return lines.filter(Boolean).join('\n');
}

/** From the receipts, not from what the model said of them. Unknown outcomes come first, then the newest. */
export function describeWrites({ steps }: Team): string {
  const writes = [...steps.values()].reverse().filter(({ result }) => result.receipt || result.status === 'unknown');
  return OUTCOME_HEADINGS.flatMap(([outcome, heading]) => {
    const lines = writes
      .filter(({ result }) => outcomeOf(result) === outcome)
      .map(({ result: { receipt, title }, at }) =>
        [`- ${new Date(at).toISOString()} ${receipt?.sentence ?? title}`, outcome !== 'done' && receipt?.detail]
          .filter(Boolean)
          .join('. '),
      );
    return lines.length > 0 ? [`${heading} (${lines.length}):`, ...lines] : [];
  }).join('\n');
}
