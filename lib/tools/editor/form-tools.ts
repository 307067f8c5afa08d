import { FORM } from '../../connections/editor/forms/connection.ts';
import { PROPOSAL_TOOLS } from '../../domain/editor.ts';
import { Failure } from '../../domain/failure.ts';
import { z } from '../../domain/zod.ts';
import { defineTool, type ToolFactory } from '../define-tool.ts';
import { offeredWhile, proposing, rationale, reading } from './effects.ts';

export const formTools: ToolFactory = (context) => {
  const onForm = (name: string) => ({ name, isOffered: offeredWhile(context, name, ({ form }) => form === true) });
  return [
    defineTool({
      ...onForm('read_form'),
      description: "Read the open form's fields.",
      input: z.object({ field: z.string().optional() }),
      prepare: (input) => reading(FORM, 'readForm', "Read the form's fields", input),
    }),
    defineTool({
      ...onForm(PROPOSAL_TOOLS.setField),
      description: 'Propose a value for a field, by name or label. The person submits the form.',
      // Undo adds the form's `place`, which the model need not know of.
      input: z.looseObject({ field: z.string(), value: z.unknown(), rationale }),
      prepare({ field, value, place, rationale: why }) {
        if (value === undefined) throw new Failure('bad_input', 'Give a value. "" empties a field.');
        if (context.editables?.().editor)
          throw new Failure('refused', 'An editor is open, and changes by its own tools.');
        // Never routine, whatever the person has allowed: a form may save by itself.
        const effect = {
          connectionId: FORM,
          access: 'confirm',
          operation: 'setField',
          title: `Set “${field}”`,
        } as const;
        return proposing(
          { ...effect, request: { field, value, place } },
          'The field is set. The form is not submitted.',
          why,
        );
      },
    }),
  ];
};
