import type { EditorKind, Step } from '../../bridge/drafts.ts';
import { z } from './zod.ts';

export const idSchema = z.string().min(1).max(200);
const text = z.string();

const modelChoiceSchema = z.object({
  preset: text,
  override: text.optional(),
  reasoningEffort: z.enum(['low', 'medium', 'high']).optional(),
});

export const triggerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('manual') }),
  z.object({ type: z.literal('schedule'), cron: text }),
  z.object({ type: z.literal('webhook'), path: text }),
]);

const step = z.object({ id: idSchema, name: text });
const stepsSchema: z.ZodType<Step[]> = z.lazy(() => z.array(stepSchema));
const stepSchema = z.discriminatedUnion('type', [
  step.extend({ type: z.literal('tool'), connection: text, tool: text, arguments: z.record(text, z.unknown()) }),
  step.extend({ type: z.literal('agent'), agent: text, prompt: text }),
  step.extend({ type: z.literal('loop'), over: text, steps: stepsSchema }),
  step.extend({ type: z.literal('branch'), lanes: z.array(z.object({ when: text, steps: stepsSchema })) }),
]);

const entry = z.object({ id: idSchema, description: text.optional() });
const tool = z.object({
  name: idSchema,
  description: text.optional(),
  inputSchema: z.record(text, z.unknown()).optional(),
  outputSchema: z.record(text, z.unknown()).optional(),
});

const offer = z.object({
  id: idSchema,
  /** Tells one opening of the editor from the next. */
  sitting: idSchema,
  revision: idSchema,
  published: z.boolean().default(true),
  mutations: z.array(text).optional(),
  draftRoutes: z.array(text).optional(),
  inventory: z
    .object({
      presets: z.array(entry),
      allowlist: z.array(idSchema),
      skills: z.array(entry),
      agents: z.array(entry),
      connections: z.array(entry.extend({ tools: z.array(tool).optional() })),
      variables: z.array(idSchema),
      timeZone: idSchema,
    })
    .partial(),
});

/** What an editor says of itself. Like all that a page offers, it is untrusted. */
export const openEditorSchema = z.discriminatedUnion('kind', [
  offer.extend({
    kind: z.literal('agent'),
    draft: z.object({
      name: text,
      description: text,
      persona: text,
      model: modelChoiceSchema,
      skills: z.array(idSchema),
      connections: z.array(idSchema),
    }),
  }),
  offer.extend({ kind: z.literal('workflow'), draft: z.object({ trigger: triggerSchema, steps: stepsSchema }) }),
]);
export type OpenEditor = z.infer<typeof openEditorSchema>;

/** What the panel may ask about the editor in its tab. */
export const editorActionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('status') }),
  z.object({ kind: z.literal('allow_edits'), sitting: text, on: z.boolean() }),
  /** `request` is that of the open card's preview. With none, nothing is pending. */
  z.object({ kind: z.literal('show_pending'), request: text.optional() }),
]);
export type EditorAction = z.infer<typeof editorActionSchema>;

export interface EditorStatus {
  kind: EditorKind;
  sitting: string;
  allowEdits: boolean;
}
