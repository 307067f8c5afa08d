import { idSchema } from '../../domain/editor.ts';
import { z } from '../../domain/zod.ts';
import type { ToolDefinition } from '../define-tool.ts';
import { mutationTool, rationale } from './mutation-tool.ts';

const context = z.object({ kind: z.enum(['skill', 'connection']), id: idSchema, rationale });

export const AGENT_MUTATIONS: ToolDefinition[] = [
  mutationTool('agent', 'setName', {
    name: 'set_name',
    description: "Propose the agent's name.",
    input: z.object({ name: z.string().trim().max(200), rationale }),
    title: 'Rename the agent',
    intent: ({ name }) => ({ name }),
  }),
  mutationTool('agent', 'setDescription', {
    name: 'set_description',
    description: 'Propose its one-line description.',
    input: z.object({ description: z.string().max(1000), rationale }),
    title: 'Change the description',
    intent: ({ description }) => ({ description: description.replace(/\s+/g, ' ').trim() }),
  }),
  mutationTool('agent', 'setPersona', {
    name: 'set_persona',
    description: 'Propose its whole persona.',
    input: z.object({ persona: z.string().max(50_000), rationale }),
    title: 'Change the persona',
    intent: ({ persona }) => ({ persona }),
  }),
  mutationTool('agent', 'setModel', {
    name: 'set_model',
    description: 'Propose its preset, allowlisted override or effort. What is left out stays; "" clears.',
    input: z.object({
      preset: z.string().optional(),
      override: z.string().optional(),
      reasoningEffort: z.enum(['low', 'medium', 'high', '']).optional(),
      rationale,
    }),
    title: 'Change the model',
    intent: ({ rationale: _, ...model }) => ({ model }),
  }),
  mutationTool('agent', 'addContext', {
    name: 'add_context',
    description: 'Propose attaching a skill or connection.',
    input: context,
    title: ({ kind, id }) => `Attach the ${kind} ${id}`,
    intent: ({ kind, id }) => ({ kind, id }),
  }),
  mutationTool('agent', 'removeContext', {
    name: 'remove_context',
    description: 'Propose detaching one.',
    input: context,
    title: ({ kind, id }) => `Detach the ${kind} ${id}`,
    intent: ({ kind, id }) => ({ kind, id }),
  }),
];
