import { FoldVertical, Repeat, Target } from 'lucide-preact';
import type { JSX } from 'preact';
import { CodeBlock } from '../panel/markdown/code-block.tsx';
import { BriefCard } from './brief-card.tsx';
import { Verdict } from './verdict.tsx';
import type { Milestone } from './work-entries.ts';
import './work-cards.css';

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
