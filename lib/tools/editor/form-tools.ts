import { type FieldSet, FORM, SET_FIELD } from '../../connections/editor/forms/connection.ts';
import type { Reaction } from '../../domain/editor-page.ts';
import { Failure } from '../../domain/failure.ts';
import { z } from '../../domain/zod.ts';
import { type ToolDefinition, withInput } from '../define-tool.ts';
import { proposing, rationale, reading, screenTool } from './mutation-tool.ts';

const REACTION_REPORTS: Record<Reaction, string> = {
  submit_held: 'The page tried to submit the form, and was held back. The person submits it.',
  navigation_held: 'The page tried to load another address, and was held back.',
  request_sent: 'The page then sent a request of its own, so it may have saved the value. Tell the person.',
  moved: 'The page then moved to another address.',
};

function reportOf({ reactions, nowHolds }: FieldSet): string {
  const mayBeSent = reactions.includes('request_sent') || reactions.includes('moved');
  return [
    'The field is set.',
    ...(mayBeSent ? [] : ['The form is not submitted.']),
    ...reactions.map((reaction) => REACTION_REPORTS[reaction]),
    ...(nowHolds === undefined ? [] : [`The form changed the value to ${JSON.stringify(nowHolds)}.`]),
  ].join(' ');
}

export const FORM_TOOLS: ToolDefinition[] = [
  screenTool({
    name: 'read_form',
    running: 'Reading the form',
    hints: { role: 'form' },
    isThere: ({ form }) => form === true,
    offer: () =>
      withInput({
        description: "Read the open form's fields.",
        input: z.object({ field: z.string().optional() }),
        prepare: (input) => reading(FORM, 'readForm', "Read the form's fields", input),
      }),
  }),
  screenTool({
    name: SET_FIELD,
    running: 'Preparing a proposal',
    hints: { role: 'field' },
    proposes: true,
    offer: (context) =>
      withInput({
        description: "Propose a form field's value, by name or label.",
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
          return proposing({ ...effect, request: { field, value, place } }, (data) => reportOf(data as FieldSet), why);
        },
      }),
  }),
];
