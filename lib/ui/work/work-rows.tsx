import { AlarmClock, Bot, ChevronRight, NotebookPen } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { RUN_STATUS_LABELS } from '../kit/labels.ts';
import { Markdown } from '../panel/markdown/markdown.tsx';
import type { SubAgentItem } from '../panel/thread/entries.ts';
import { StepLinks } from './step-links.tsx';
import { lookingAgain } from './wording.ts';

export function NoteRow({ note, evidence }: { note: string; evidence: number[] }): JSX.Element {
  return (
    <div class="work-row" data-note>
      <NotebookPen />
      <span dir="auto">
        {note} <StepLinks steps={evidence} />
      </span>
    </div>
  );
}

export function TimerRow({ until, reason }: { until: number; reason: string }): JSX.Element {
  return (
    <div class="work-row">
      <AlarmClock />
      <span>{[lookingAgain(until), reason].filter(Boolean).join(' · ')}</span>
    </div>
  );
}

/** `children` are its steps. */
export function SubAgentRow({ item, children }: { item: SubAgentItem; children: ComponentChildren }): JSX.Element {
  const { task, background, status, report } = item;
  return (
    <div class="sub-agent" data-sub-agent={status}>
      <div class="work-row">
        <Bot />
        <span title={task}>
          <strong>{background ? 'Background job' : 'Sub-agent'}</strong> {task}
        </span>
        <small>{status === 'going' ? 'Working' : RUN_STATUS_LABELS[status]}</small>
      </div>
      {children}
      {report && (
        <details class="step">
          <summary class="work-row">
            <ChevronRight />
            <span>Its report</span>
          </summary>
          <div class="work-detail markdown">
            <Markdown text={report} />
          </div>
        </details>
      )}
    </div>
  );
}
