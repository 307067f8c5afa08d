import type { StepConfig } from '../../../bridge/drafts.ts';
import { triggerSchema } from '../../domain/editor.ts';
import { z } from '../../domain/zod.ts';
import type { ToolDefinition } from '../define-tool.ts';
import { mutationTool, rationale } from './mutation-tool.ts';

const text = z.string();
const name = text.trim().min(1).max(200);
const onlyOwnSettings = {
  error: ({ code }: { code: string }) => (code === 'unrecognized_keys' ? EXTRA_KEYS : undefined),
};
const EXTRA_KEYS =
  "A step takes only its type's fields. Its id is given to it, and steps inside it are added one by one.";

const stepSchema: z.ZodType<StepConfig> = z.discriminatedUnion('type', [
  z.strictObject(
    { type: z.literal('tool'), name, connection: text, tool: text, arguments: z.record(text, z.unknown()).default({}) },
    onlyOwnSettings,
  ),
  z.strictObject({ type: z.literal('agent'), name, agent: text, prompt: text }, onlyOwnSettings),
  z.strictObject({ type: z.literal('loop'), name, over: text }, onlyOwnSettings),
  z.strictObject(
    { type: z.literal('branch'), name, lanes: z.array(z.strictObject({ when: text }, onlyOwnSettings)).min(1) },
    onlyOwnSettings,
  ),
]);

// The four shapes are spelled out once, in words, at a fraction of the tokens of their schema.
const step = z.record(text, z.unknown()).pipe(stepSchema as z.ZodType<StepConfig, Record<string, unknown>>);
const place = { before: text.optional(), after: text.optional(), parent: text.optional(), lane: z.int().optional() };

export const WORKFLOW_MUTATIONS: ToolDefinition[] = [
  mutationTool('workflow', 'setTrigger', {
    name: 'set_trigger',
    description: "Propose the trigger. schedule takes cron, in read_draft's timeZone. webhook takes path.",
    input: z.object({
      type: z.enum(['manual', 'schedule', 'webhook']),
      cron: text.optional(),
      path: text.optional(),
      rationale,
    }),
    title: 'Change the trigger',
    intent: (input) => ({ trigger: triggerSchema.parse(input) }),
  }),
  mutationTool('workflow', 'addStep', {
    name: 'add_step',
    description: [
      'Propose a step, and get its id and outputs. step is {name, type:"tool", connection, tool, arguments},',
      '{name, type:"agent", agent, prompt}, {name, type:"loop", over} or {name, type:"branch", lanes:[{when}]}.',
      'Text may hold {{earlierStepId.field}}, {{trigger.field}} and, in a loop, {{item.field}}.',
      'It goes before or after a step id, else last in parent (a loop, or a branch with lane from 0), else last.',
    ].join(' '),
    input: z.object({ step, ...place, rationale }),
    title: 'Add a step',
    intent: ({ step: added, rationale: _, ...at }) => ({ step: added, place: at }),
  }),
  mutationTool('workflow', 'updateStep', {
    name: 'update_step',
    description: "Propose a step's whole settings, as in add_step. Steps inside it stay.",
    input: z.object({ stepId: text, step, rationale }),
    title: 'Change a step',
    intent: ({ rationale: _, ...intent }) => intent,
  }),
  mutationTool('workflow', 'removeStep', {
    name: 'remove_step',
    description: 'Propose deleting a step and all inside it.',
    input: z.object({ stepId: text, rationale }),
    title: 'Remove a step',
    intent: ({ stepId }) => ({ stepId }),
  }),
  mutationTool('workflow', 'moveStep', {
    name: 'move_step',
    description: 'Propose moving a step, placed as in add_step.',
    input: z.object({ stepId: text, ...place, rationale }),
    title: 'Move a step',
    intent: ({ stepId, rationale: _, ...at }) => ({ stepId, place: at }),
  }),
];
