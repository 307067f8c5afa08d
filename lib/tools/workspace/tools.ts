import type { ToolFactory } from '../define-tool.ts';
import { compareRuns } from './compare-runs.ts';
import { fileTools } from './files.ts';
import { publishTool } from './publish.ts';
import { runScript } from './run-script.ts';
import { triageFailures } from './triage-failures.ts';

export const WORKSPACE_TOOLS: ToolFactory[] = [runScript, triageFailures, compareRuns, fileTools, publishTool];
