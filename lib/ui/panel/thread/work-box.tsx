import { AlarmClock, Bot, Brain, ChevronRight, LoaderCircle, NotebookPen } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { StepProgress } from '../../files/thread-parts.tsx';
import { RUN_STATUS_LABELS } from '../../kit/labels.ts';
import { lookingAgain } from '../../work/wording.ts';
import { StepLinks } from '../claims/step-links.tsx';
import { Markdown } from '../markdown/markdown.tsx';
import { isUnfinished, runningPhrase, type SubAgentItem, type WorkItem } from './entries.ts';
import { Step } from './step.tsx';
import './work-box.css';

function NoteRow({ note, evidence }: { note: string; evidence: number[] }): JSX.Element {
  return (
    <div class="work-row" data-note>
      <NotebookPen />
      <span dir="auto">
        {note} <StepLinks steps={evidence} />
      </span>
    </div>
  );
}

function TimerRow({ until, reason }: { until: number; reason: string }): JSX.Element {
  return (
    <div class="work-row">
      <AlarmClock />
      <span>{[lookingAgain(until), reason].filter(Boolean).join(' · ')}</span>
    </div>
  );
}

/** `children` are its steps. */
function SubAgentRow({ item, children }: { item: SubAgentItem; children: ComponentChildren }): JSX.Element {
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

function Item({ item }: { item: WorkItem }): JSX.Element {
  if (item.kind === 'step') return <Step step={item.step} />;
  if (item.kind === 'note') return <NoteRow {...item} />;
  if (item.kind === 'timer') return <TimerRow {...item} />;
  if (item.kind === 'sub_agent') {
    return (
      <SubAgentRow item={item}>
        <Rail items={item.items} />
      </SubAgentRow>
    );
  }
  if (item.kind === 'reasoning') {
    return (
      <div class="work-row" data-reasoning>
        <Brain />
        <span>{item.text.trim()}</span>
      </div>
    );
  }
  return (
    <div class="work-row" data-step="running">
      <LoaderCircle />
      <span>
        {item.title ?? runningPhrase(item.call)}…<StepProgress callId={item.call.id} />
      </span>
    </div>
  );
}

function Rail({ items }: { items: readonly WorkItem[] }): JSX.Element {
  return (
    <ol>
      {items.map((item, index) => (
        <li key={index}>
          <Item item={item} />
        </li>
      ))}
    </ol>
  );
}

function withNested(items: readonly WorkItem[]): WorkItem[] {
  return items.flatMap((item) => (item.kind === 'sub_agent' ? [item, ...withNested(item.items)] : item));
}

function summaryOf(items: readonly WorkItem[]): string {
  const steps = items.filter(({ kind }) => kind !== 'reasoning').length;
  const failed = items.filter((item) => item.kind === 'step' && item.step.result.status === 'failed').length;
  const parts = [
    steps < items.length && 'Reasoning',
    steps > 0 && (steps === 1 ? '1 step' : `${steps} steps`),
    failed > 0 && `${failed} failed`,
  ];
  return parts.filter(Boolean).join(' · ');
}

const SHORT_RAIL = 4;

/** Open while the copilot works in it. Afterwards only a short rail stays open, unless the person has chosen. */
export function WorkBox({ items, active }: { items: readonly WorkItem[]; active: boolean }): JSX.Element {
  const [chosen, setChosen] = useState<boolean>();
  const all = withNested(items);
  const isShort = all.length <= SHORT_RAIL && all.every(({ kind }) => kind !== 'reasoning');
  const open = chosen ?? (active || isShort || items.some(isUnfinished));
  return (
    <details
      class="work-box"
      open={open}
      onToggle={({ currentTarget }) => currentTarget.open !== open && setChosen(currentTarget.open)}
    >
      <summary>
        <ChevronRight />
        {summaryOf(all)}
      </summary>
      <Rail items={items} />
    </details>
  );
}
