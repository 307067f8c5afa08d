import { EDITOR } from '../../connections/editor/connection.ts';
import type { LookUp } from '../../connections/editor/look-ups.ts';
import type { Editables } from '../../domain/editor-page.ts';
import type { PreparedEffect } from '../../domain/tool.ts';
import { z } from '../../domain/zod.ts';
import { type ToolDefinition, withInput } from '../define-tool.ts';
import { AGENT_MUTATIONS } from './agent-mutations.ts';
import { FORM_TOOLS } from './form-tools.ts';
import { reading, screenTool } from './mutation-tool.ts';
import { WORKFLOW_MUTATIONS } from './workflow-mutations.ts';

const lookingUp = (title: string, request: LookUp): PreparedEffect => reading(EDITOR, request.type, title, request);

const inWorkflow = ({ editor }: Editables): boolean => editor === 'workflow';

const EDITOR_LOOK_UPS: ToolDefinition[] = [
  screenTool({
    name: 'read_draft',
    running: 'Reading the draft',
    hints: { role: 'draft' },
    isThere: ({ editor }) => editor !== undefined,
    offer: () =>
      withInput({
        description:
          "Read the open editor's draft and what it may refer to. Call it before proposing. Change a draft only by proposals, each with a short rationale. Only the person publishes.",
        input: z.object({ stepId: z.string().optional() }),
        prepare: ({ stepId }) => lookingUp('Read the draft', { type: 'readDraft', stepId }),
      }),
  }),
  screenTool({
    name: 'search_step_tools',
    running: 'Searching the connections',
    isThere: inWorkflow,
    offer: () =>
      withInput({
        description: "Search the tools of the workflow's connections.",
        input: z.object({ query: z.string().max(200) }),
        prepare: ({ query }) => lookingUp(`Searched the connections for “${query}”`, { type: 'searchTools', query }),
      }),
  }),
  screenTool({
    name: 'describe_step_tool',
    running: "Looking up a step's tool",
    isThere: inWorkflow,
    offer: () =>
      withInput({
        description: "Read one such tool's argument schema, before using it in a step.",
        input: z.object({ connection: z.string(), tool: z.string() }),
        prepare: (input) =>
          lookingUp(`Looked up ${input.connection} · ${input.tool}`, { type: 'describeTool', ...input }),
      }),
  }),
];

/** The tools that come and go with the screen. */
export const EDITOR_TOOLS: ToolDefinition[] = [
  ...EDITOR_LOOK_UPS,
  ...AGENT_MUTATIONS,
  ...WORKFLOW_MUTATIONS,
  ...FORM_TOOLS,
];
