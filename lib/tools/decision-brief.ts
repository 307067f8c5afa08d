import { Failure } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { isProof } from '../long-work/ledger.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

export const decisionBrief: ToolDefinition = {
  name: 'decision_brief',
  traits: { running: 'Writing a decision brief', isEvidence: false, isPrivate: true, shownAs: 'product' },
  hints: { role: 'extra', isFolded: true },
  offer({ member }) {
    if (!member?.team.settings.decisionBrief || member.assignment) return undefined;
    const texts = z.array(z.string());
    return withInput({
      description: 'Write up a decision. evidence: exact quotes of results.',
      input: z.object({ question: z.string(), options: texts, evidence: texts, recommendation: z.string() }),
      prepare(input) {
        const steps = [...member.team.steps.values()].filter(isProof);
        const evidence = input.evidence.map((quote) => {
          const step = quote.trim() && steps.findLast(({ result }) => result.output.includes(quote.trim()));
          if (!step) throw new Failure('bad_input', `No tool result holds "${quote}". Quote results exactly.`);
          return { quote, step: step.seq };
        });
        return {
          result: {
            status: 'done',
            title: 'Wrote a decision brief',
            output: 'The person sees the brief. Do not repeat it.',
          },
          events: [{ type: 'brief_written', brief: { ...input, evidence } }],
        };
      },
    });
  },
};
