import type { ToolCall } from '../../../domain/model.ts';

const DOING: Record<string, string> = {
  list_operations: 'Searching the API',
  describe_operation: 'Looking up an operation',
  call_read_operation: 'Reading from the console',
  call_write_operation: 'Preparing a change',
  run_script: 'Running a script',
  triage_failures: 'Grouping failures by cause',
  compare_runs: 'Comparing runs',
  delegate: 'Starting a sub-agent',
  navigate: 'Opening a screen',
};

/** A call has no title of its own until it has a result. */
export function runningPhrase({ name }: ToolCall): string {
  return DOING[name] ?? `Running ${name.replaceAll('_', ' ')}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
