import { Download, Scale } from 'lucide-preact';
import type { JSX } from 'preact';
import { inMarkdown } from '../../domain/stand-ins.ts';
import type { Brief } from '../../domain/work/brief.ts';
import { readEvents } from '../../store/reads.ts';
import { revealed } from '../kit/stand-ins.tsx';
import { download } from '../options/download.ts';
import { CopyButton } from '../panel/copy-button.tsx';
import { IconButton } from '../panel/icon-button.tsx';
import { shown, shownId } from '../panel/state/shown.ts';
import { PlanSteps } from './plan-card.tsx';
import { StepLinks } from './step-links.tsx';
import { briefToMarkdown } from './work-markdown.ts';

async function save(brief: Brief): Promise<void> {
  const text = briefToMarkdown(brief, await readEvents(shownId.peek()));
  download('decision-brief.md', `${revealed(text, inMarkdown)}\n`, 'text/markdown');
}

export function BriefCard({ brief }: { brief: Brief }): JSX.Element {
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
