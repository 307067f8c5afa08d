import type { Tool } from '../domain/tool.ts';
import { APPROVAL_STEP } from '../store/writes/append-events.ts';
import { agentTools } from '../tools/agent-tools.ts';
import { callReadOperation } from '../tools/call-read-operation.ts';
import { callWriteOperation } from '../tools/call-write-operation.ts';
import { checkHealthTool } from '../tools/check-health.ts';
import { type ToolContext, type ToolDefinition, toolsFrom } from '../tools/define-tool.ts';
import { describeOperation } from '../tools/describe-operation.ts';
import { diagnose } from '../tools/diagnose.ts';
import { EDITOR_TOOLS } from '../tools/editor/editor-tools.ts';
import { WEB_TOOLS } from '../tools/integrations/web-tools.ts';
import { listOperations } from '../tools/list-operations.ts';
import { navigate } from '../tools/navigate.ts';
import { readScreen } from '../tools/read-screen.ts';
import { scheduleQuestion } from '../tools/schedule-question.ts';
import { watch } from '../tools/watch.ts';
import { WORK_TOOLS } from '../tools/work-tools.ts';
import { WORKSPACE_TOOLS } from '../tools/workspace/tools.ts';

// The order is part of every request's bytes, which providers cache.
const TOOLS: ToolDefinition[] = [
  listOperations,
  describeOperation,
  callReadOperation,
  callWriteOperation,
  navigate,
  readScreen,
  diagnose,
  checkHealthTool,
  ...WEB_TOOLS,
  ...WORK_TOOLS,
  ...WORKSPACE_TOOLS,
  scheduleQuestion,
  watch,
];

export const BUILT_IN_TOOLS: readonly ToolDefinition[] = [...TOOLS, ...EDITOR_TOOLS];

/** What a replacement agent may not name a tool of its own. */
export const RESERVED_NAMES: readonly string[] = [
  ...BUILT_IN_TOOLS.flatMap(({ name, yieldsName }) => (yieldsName ? [] : name)),
  APPROVAL_STEP,
];

export function toolsFor(context: ToolContext): Tool[] {
  // An organization's agent is not imported, and a name can have become reserved since an agent was.
  const own = agentTools(context).filter(({ name }) => !RESERVED_NAMES.includes(name.toLowerCase()));
  const unclaimed = TOOLS.filter((tool) => !own.some(({ name }) => name.toLowerCase() === tool.name));
  // Those that come and go with the screen are last.
  return toolsFrom([...unclaimed, ...own, ...(context.run.duty ? [] : EDITOR_TOOLS)], context);
}
