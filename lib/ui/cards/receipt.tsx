import type { JSX } from 'preact';
import type { EventOf } from '../../domain/events.ts';

export interface ReceiptProps {
  /** The step of a call that was sent as a write, or that a card asked about. */
  step: EventOf<'tool_step'>;
  undone: boolean;
  /** Absent in an imported conversation and while a run is going. */
  onUndo?(): Promise<unknown>;
  /** Reloads the screen, for when unsaved input kept it from refreshing. */
  onRefresh?(): Promise<unknown>;
}

export function Receipt({ step }: ReceiptProps): JSX.Element {
  return <p data-receipt={step.result.status}>{step.result.title}</p>;
}
