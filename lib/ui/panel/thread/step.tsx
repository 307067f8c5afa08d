import { Ban, Check, ChevronRight, CircleHelp, type LucideIcon, X } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { EventOf } from '../../../domain/events.ts';
import type { ToolResult } from '../../../domain/tool.ts';
import { CodeBlock } from '../markdown/markdown.tsx';
import { duration } from './entries.ts';

interface StepProps {
  step: EventOf<'tool_step'>;
}

const STATES: Record<ToolResult['status'], { icon: LucideIcon; word?: string }> = {
  done: { icon: Check },
  failed: { icon: X, word: 'failed' },
  unknown: { icon: CircleHelp, word: 'outcome unknown' },
  rejected: { icon: Ban, word: 'rejected' },
  cancelled: { icon: Ban, word: 'cancelled' },
};

/** Arguments that would not survive parsing, such as a very long number, are shown as the model wrote them. */
function indented(json: string): string {
  try {
    const value: unknown = JSON.parse(json);
    return JSON.stringify(value).replace(/\s/g, '') === json.replace(/\s/g, '') ? JSON.stringify(value, null, 1) : json;
  } catch {
    return json;
  }
}

/** A row that opens on the step's input and output, which are drawn only then. */
function Disclosure({
  step,
  state,
  children,
}: StepProps & { state?: string; children: ComponentChildren }): JSX.Element {
  const { call, result, durationMs, seq } = step;
  const [open, setOpen] = useState(false);
  return (
    <details class="step" data-step={state} data-seq={seq} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="work-row">{children}</summary>
      {open && (
        <div class="work-detail">
          <CodeBlock label="Input" note={call.name} text={indented(call.arguments)} />
          <CodeBlock label="Output" note={duration(durationMs)} text={result.output} />
        </div>
      )}
    </details>
  );
}

export function Step({ step }: StepProps): JSX.Element {
  const { status, title } = step.result;
  const { icon: Icon, word } = STATES[status];
  return (
    <Disclosure step={step} state={status}>
      <Icon />
      <span>{title}</span>
      <small>{word ?? duration(step.durationMs)}</small>
    </Disclosure>
  );
}

/** Goes under a receipt, which has already said what was done. */
export function StepDetails({ step }: StepProps): JSX.Element {
  return (
    <Disclosure step={step}>
      <ChevronRight />
      <small>Input and output · {duration(step.durationMs)}</small>
    </Disclosure>
  );
}
