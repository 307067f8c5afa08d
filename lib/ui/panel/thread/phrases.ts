import type { ToolCall } from '../../../domain/model.ts';

/** A call has no title of its own until it has a result. */
export function runningPhrase({ name, traits }: ToolCall): string {
  return traits?.running ?? `Running ${name.replaceAll('_', ' ')}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
