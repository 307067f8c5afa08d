import type { ReceiptOutcome } from '../domain/effect.ts';
import { outcomeOf } from '../domain/receipt.ts';
import { startWithinTokens } from '../domain/tokens.ts';
import type { Work } from '../domain/work/work.ts';
import { describeLedger } from './ledger.ts';
import type { Team } from './team.ts';

const TOKENS_PER_LIST = 1000;
const HEADINGS: [ReceiptOutcome, string][] = [
  ['unknown', 'Sent with an unknown outcome, not to be repeated'],
  ['partly', 'Made only in part'],
  ['under_way', 'Still under way when last read'],
  ['sent', 'Sent, with no way to confirm the result'],
  ['unchanged', 'Accepted, but nothing changed'],
  ['refused', 'Refused'],
  ['done', 'Changes made'],
];
const SKILL = `Write a handover for the next person on duty, under the headings Findings, Changes, Unknown outcomes and Open goals. Take findings from this conversation's tool results. Take the rest only from the record below, and write "None" where it has nothing. Write each id that has an address as a Markdown link to that full address. Call no tool.`;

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
  return HEADINGS.flatMap(([outcome, heading]) => {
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

/** The built-in skill behind /handover. */
export function handoverNotice(team: Team): string {
  const links = Object.assign({}, ...[...team.steps.values()].reverse().map(({ result }) => result.links));
  const addresses = Object.entries(links).map(([id, url]) => `${id} ${url}`);
  const record = [
    describeWrites(team),
    describeWork(team.work),
    addresses.length > 0 ? `Addresses:\n${addresses.join('\n')}` : '',
  ];
  return [SKILL, ...record.filter(Boolean).map((list) => startWithinTokens(list, TOKENS_PER_LIST))].join('\n\n');
}
