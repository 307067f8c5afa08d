import { Check, LoaderCircle } from 'lucide-preact';
import type { JSX } from 'preact';
import { toProblem } from '../../domain/failure.ts';
import { z } from '../../domain/zod.ts';
import type { Action } from './use-action.ts';

interface Props {
  action: Action;
  /** What to call a field that was refused, by its name. */
  labels?: Record<string, string>;
}

function messageOf(error: unknown, labels: Record<string, string>): string {
  if (!(error instanceof z.ZodError)) return toProblem(error).message;
  const lines = error.issues.map((issue) => {
    const field = labels[String(issue.path[0])] ?? z.core.toDotPath(issue.path);
    return field ? `${field}: ${issue.message}` : issue.message;
  });
  return lines.join('\n');
}

export function ActionStatus({ action: { busy, error, notice }, labels = {} }: Props): JSX.Element {
  return (
    <>
      <p class="action-status" role="status">
        {busy && <LoaderCircle class="spin" />}
        {busy && 'Working…'}
        {notice && <Check />}
        {notice}
      </p>
      {error !== undefined && (
        <p class="alert action-error" role="alert">
          {messageOf(error, labels)}
        </p>
      )}
    </>
  );
}
