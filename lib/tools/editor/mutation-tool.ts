import type { EditorKind } from '../../../bridge/drafts.ts';
import { EDITOR } from '../../connections/editor/connection.ts';
import type { Intent } from '../../connections/editor/plan/intent.ts';
import { PROPOSAL_TOOLS } from '../../domain/editor.ts';
import type { z } from '../../domain/zod.ts';
import { defineTool, type ToolFactory } from '../define-tool.ts';
import { offeredWhile, proposing } from './effects.ts';

interface MutationTool<Input, Type> {
  description: string;
  input: z.ZodType<Input>;
  title: string | ((input: Input) => string);
  intent(input: Input): Omit<Extract<Intent, { type: Type }>, 'type'>;
}

export function mutationTool<Type extends Intent['type'], Input extends { rationale?: string }>(
  kind: EditorKind,
  type: Type,
  { title, intent, ...declared }: MutationTool<Input, Type>,
): ToolFactory {
  const name = PROPOSAL_TOOLS[type];
  return (context) =>
    defineTool({
      ...declared,
      name,
      isOffered: offeredWhile(context, name, ({ editor }) => editor === kind),
      prepare(input) {
        const phrase = typeof title === 'string' ? title : title(input);
        const request = { type, ...intent(input) };
        const effect = { connectionId: EDITOR, access: 'write', operation: type, title: phrase, request } as const;
        return proposing(effect, 'Applied to the draft, which is not published.', input.rationale);
      },
    });
}
