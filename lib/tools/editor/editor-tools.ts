import type { ToolFactory } from '../define-tool.ts';
import { AGENT_MUTATIONS } from './agent-mutations.ts';
import { formTools } from './form-tools.ts';
import { editorLookUps } from './look-ups.ts';
import { WORKFLOW_MUTATIONS } from './workflow-mutations.ts';

/** The tools that come and go with the screen. */
export const EDITOR_TOOLS: ToolFactory[] = [editorLookUps, ...AGENT_MUTATIONS, ...WORKFLOW_MUTATIONS, formTools];
