import { Check, LoaderCircle } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { toProblem } from '../../domain/failure.ts';
import { z } from '../../domain/zod.ts';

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

export interface Action {
  busy: boolean;
  error?: unknown;
  /** What the work said when it ended well. */
  notice?: string;
  /** Starts the work at once, so that it may ask for a permission. Does nothing while other work is going. */
  run(work: () => Promise<unknown>): void;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false });
  return {
    ...state,
    run(work) {
      if (state.busy) return;
      setState({ busy: true });
      Promise.try(work).then(
        (result) => setState({ busy: false, notice: typeof result === 'string' ? result : undefined }),
        (error: unknown) => setState({ busy: false, error }),
      );
    },
  };
}
