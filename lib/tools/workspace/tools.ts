import type { ToolDefinition } from '../define-tool.ts';
import { compareRuns } from './compare-runs.ts';
import { FILE_TOOLS } from './files.ts';
import { publishTool } from './publish.ts';
import { runScript } from './run-script.ts';
import { triageFailures } from './triage-failures.ts';

export const WORKSPACE_TOOLS: ToolDefinition[] = [runScript, triageFailures, compareRuns, ...FILE_TOOLS, publishTool];
