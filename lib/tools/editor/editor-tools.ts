import type { ToolDefinition } from '../define-tool.ts';
import { AGENT_MUTATIONS } from './agent-mutations.ts';
import { FORM_TOOLS } from './form-tools.ts';
import { EDITOR_LOOK_UPS } from './look-ups.ts';
import { WORKFLOW_MUTATIONS } from './workflow-mutations.ts';

/** The tools that come and go with the screen. */
export const EDITOR_TOOLS: ToolDefinition[] = [
  ...EDITOR_LOOK_UPS,
  ...AGENT_MUTATIONS,
  ...WORKFLOW_MUTATIONS,
  ...FORM_TOOLS,
];
