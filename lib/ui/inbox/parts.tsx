// What the inbox's lists and forms share.
import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { describeSchedule } from '../../domain/cron.ts';
import type { InboxAction, InboxAnswers, InboxSetting } from '../../domain/inbox.ts';
import type { Duty, DutyDraft, ShiftAction } from '../../domain/shift.ts';

/** The panel and the popup each reach the worker in their own way. */
export interface InboxWorker {
  inbox<Action extends InboxAction>(action: Action): Promise<InboxAnswers[Action['kind']]>;
  shift(action: ShiftAction): Promise<unknown>;
}

export interface InboxContext {
  worker: InboxWorker;
  setting: InboxSetting;
  now: number;
  /** Shows the work's failure above the list. */
  attempt(work: Promise<unknown>): Promise<void>;
}

export function Empty(props: { icon: LucideIcon; title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="inbox-empty">
      <props.icon />
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

function everyInWords(seconds: number): string {
  if (seconds % 3600 === 0) return `Every ${seconds / 3600} h`;
  return seconds % 60 === 0 ? `Every ${seconds / 60} min` : `Every ${seconds} s`;
}

/** When it runs, in a line. */
export function dutyInWords(duty: Duty | DutyDraft, now: number): string {
  if (duty.kind === 'investigation') return 'Diagnoses each new failure';
  if (duty.kind === 'watcher')
    return `${everyInWords(duty.everySeconds)}, until ${'ends' in duty && duty.ends ? 'it ends' : duty.until}`;
  try {
    return describeSchedule(duty.cron, now).words;
  } catch {
    return duty.cron;
  }
}

/** Esc leaves a form or a question, and must not go on to close the panel or the popup. */
export function onEscape(leave: () => void): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.key !== 'Escape' || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    leave();
  };
}

export function readInWords({ read: { operationId, ...rest } }: Extract<DutyDraft, { kind: 'watcher' }>): string {
  const given = JSON.stringify(rest);
  return given === '{}' ? operationId : `${operationId} ${given}`;
}
