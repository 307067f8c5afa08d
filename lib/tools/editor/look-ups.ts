import { EDITOR } from '../../connections/editor/connection.ts';
import type { LookUp } from '../../connections/editor/look-ups.ts';
import type { PreparedEffect } from '../../domain/tool.ts';
import { z } from '../../domain/zod.ts';
import { defineTool, type ToolFactory } from '../define-tool.ts';
import { offeredWhile, reading } from './mutation-tool.ts';

const lookingUp = (title: string, request: LookUp): PreparedEffect => reading(EDITOR, request.type, title, request);

export const editorLookUps: ToolFactory = (context) => {
  const inWorkflow = (name: string) => ({
    name,
    isOffered: offeredWhile(context, name, ({ editor }) => editor === 'workflow'),
  });
  return [
    defineTool({
      name: 'read_draft',
      description:
        "Read the open editor's draft and what it may refer to. Call it before proposing. Change a draft only by proposals, each with a short rationale. Only the person publishes.",
      input: z.object({ stepId: z.string().optional() }),
      isOffered: offeredWhile(context, 'read_draft', ({ editor }) => editor !== undefined),
      prepare: ({ stepId }) => lookingUp('Read the draft', { type: 'readDraft', stepId }),
    }),
    defineTool({
      ...inWorkflow('search_step_tools'),
      description: "Search the tools of the workflow's connections.",
      input: z.object({ query: z.string().max(200) }),
      prepare: ({ query }) => lookingUp(`Searched the connections for “${query}”`, { type: 'searchTools', query }),
    }),
    defineTool({
      ...inWorkflow('describe_step_tool'),
      description: "Read one such tool's argument schema, before using it in a step.",
      input: z.object({ connection: z.string(), tool: z.string() }),
      prepare: (input) =>
        lookingUp(`Looked up ${input.connection} · ${input.tool}`, { type: 'describeTool', ...input }),
    }),
  ];
};
