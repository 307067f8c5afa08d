import type { Tool } from '../domain/tool.ts';
import { agentTools } from '../tools/agent-tools.ts';
import { callReadOperation } from '../tools/call-read-operation.ts';
import { callWriteOperation } from '../tools/call-write-operation.ts';
import type { ToolContext, ToolFactory } from '../tools/define-tool.ts';
import { describeOperation } from '../tools/describe-operation.ts';
import { EDITOR_TOOLS } from '../tools/editor/editor-tools.ts';
import { reaching } from '../tools/integrations/reaching.ts';
import { webTools } from '../tools/integrations/web-tools.ts';
import { listOperations } from '../tools/list-operations.ts';
import { navigate } from '../tools/navigate.ts';
import { WORK_TOOLS } from '../tools/work-tools.ts';
import { WORKSPACE_TOOLS } from '../tools/workspace/tools.ts';

// The order is part of every request's bytes, which providers cache.
const FACTORIES: ToolFactory[] = [
  listOperations,
  ...[describeOperation, callReadOperation, callWriteOperation].map(reaching),
  navigate,
  webTools,
  ...WORK_TOOLS,
  ...WORKSPACE_TOOLS,
  agentTools,
  ...EDITOR_TOOLS,
];

export function toolsFor(context: ToolContext): Tool[] {
  return FACTORIES.flatMap((factory) => factory(context) ?? []);
}
