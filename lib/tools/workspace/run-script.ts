import { startWithinTokens } from '../../domain/tokens.ts';
import { z } from '../../domain/zod.ts';
import { type ToolDefinition, withInput } from '../define-tool.ts';

const RESULT_TOKENS = 1500;
const PRINTED_TOKENS = 400;

export const runScript: ToolDefinition = {
  name: 'run_script',
  traits: { running: 'Running a script', isEvidence: true, isPrivate: true },
  hints: { role: 'extra' },
  offer({ workspace }) {
    if (!workspace) return undefined;
    return withInput({
      description:
        'Run JavaScript, offline, with readFile(name) giving text and writeFile(name, text). The result is its last expression.',
      input: z.object({ code: z.string() }),
      async prepare({ code }, signal) {
        const { status, text, printed, written } = await workspace.runScript(code, signal);
        const shown = startWithinTokens(text, RESULT_TOKENS);
        const wrote = written.map(({ name }) => name).join(', ');
        const lines = [
          printed && `Printed:\n${startWithinTokens(printed.trimEnd(), PRINTED_TOKENS)}`,
          text === 'undefined' && wrote ? `Wrote ${wrote}.` : shown,
          shown !== text && '[Cut. Give less, or write it to a file and publish that.]',
        ];
        return {
          result: {
            status,
            title: wrote ? `Ran a script that wrote ${wrote}` : 'Ran a script',
            output: lines.filter(Boolean).join('\n'),
          },
        };
      },
    });
  },
};
