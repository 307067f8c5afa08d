import { Download, FoldVertical, Repeat, Scale, Target } from 'lucide-preact';
import type { JSX } from 'preact';
import { inMarkdown } from '../../domain/stand-ins.ts';
import type { Brief } from '../../domain/work/events.ts';
import { readEvents } from '../../store/reads.ts';
import { download } from '../kit/download.ts';
import { revealed } from '../kit/stand-ins.tsx';
import { StepLinks } from '../panel/claims/step-links.tsx';
import { CopyButton, IconButton } from '../panel/icon-button.tsx';
import { CodeBlock } from '../panel/markdown/markdown.tsx';
import { shown, shownId } from '../panel/state/shown.ts';
import type { Milestone } from '../panel/thread/entries.ts';
import { PlanSteps } from './plan-card.tsx';
import { Verdict } from './tray.tsx';
import { briefToMarkdown } from './work-markdown.ts';
import './work-cards.css';

async function save(brief: Brief): Promise<void> {
  const text = briefToMarkdown(brief, await readEvents(shownId.peek()));
  download('decision-brief.md', `${revealed(text, inMarkdown)}\n`, 'text/markdown');
}

function BriefCard({ brief }: { brief: Brief }): JSX.Element {
  const { question, options, evidence, recommendation } = brief;
  return (
    <article class="work-card brief" aria-label="Decision brief">
      <header>
        <Scale />
        <strong>Decision brief</strong>
        <CopyButton label="Copy brief" text={briefToMarkdown(brief, shown.peek()?.events ?? [])} />
        <IconButton icon={Download} label="Export as Markdown" onClick={() => save(brief)} />
      </header>
      <h2 dir="auto">{question}</h2>
      <h3>Options</h3>
      <PlanSteps steps={options} />
      <h3>Evidence</h3>
      {evidence.length === 0 && <p class="muted">None was given.</p>}
      {evidence.map(({ quote, step }, index) => (
        <blockquote key={index}>
          {quote} <StepLinks steps={[step]} />
        </blockquote>
      ))}
      <h3>Recommendation</h3>
      <p class="brief-recommendation" dir="auto">
        {recommendation}
      </p>
    </article>
  );
}

export function MilestoneView({ event }: { event: Milestone }): JSX.Element {
  switch (event.type) {
    case 'compacted':
      return (
        <details data-compacted>
          <summary class="milestone">
            <FoldVertical /> Earlier turns summarised
          </summary>
          <CodeBlock label="Summary" note="What the model now has in their place" text={event.summary} />
        </details>
      );
    case 'goal_set':
      return (
        <p class="milestone" title={event.objective}>
          <Target /> Goal set
        </p>
      );
    case 'goal_round_started':
      return (
        <p class="milestone">
          <Repeat /> Next round
        </p>
      );
    case 'goal_judged':
      return <Verdict verdict={event} />;
    case 'brief_written':
      return <BriefCard brief={event.brief} />;
  }
}
