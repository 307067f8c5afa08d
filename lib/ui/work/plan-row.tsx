import { Circle, CircleCheck, ListChecks, X } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Work } from '../../domain/work/work.ts';
import { focusComposer } from '../panel/composer/composer.tsx';
import { IconButton } from '../panel/icon-button.tsx';
import { actOnWork } from './act.ts';
import { TrayRow } from './tray-row.tsx';

const drop = (): Promise<void> => actOnWork({ kind: 'drop_plan' }).then(focusComposer);

export function PlanMode({ isIdle }: { isIdle: boolean }): JSX.Element {
  return (
    <section class="tray-line" aria-label="Plan mode">
      <p class="tray-toggle" title="Nothing changes until you approve a plan.">
        <ListChecks />
        <strong>Plan mode</strong>
        <span>Reads only</span>
      </p>
      <button type="button" class="button" onClick={drop}>
        {isIdle ? 'Leave' : 'Stop and leave'}
      </button>
    </section>
  );
}

export function Checklist({ plan, isIdle }: { plan: NonNullable<Work['plan']>; isIdle: boolean }): JSX.Element {
  const count = plan.filter(({ done }) => done).length;
  const next = plan.find(({ done }) => !done);
  return (
    <TrayRow
      name="Plan"
      icon={ListChecks}
      label={`Plan · ${count} of ${plan.length}`}
      text={next?.text ?? 'All done'}
      buttons={isIdle && <IconButton icon={X} label="Dismiss the plan" onClick={drop} />}
    >
      <progress value={count} max={plan.length} aria-label="Steps done" />
      <ol class="checklist">
        {plan.map(({ text, done }, index) => (
          <li key={index} data-done={done}>
            {done ? <CircleCheck role="img" aria-label="Done" /> : <Circle role="img" aria-label="To do" />}
            <span dir="auto">{text}</span>
          </li>
        ))}
      </ol>
    </TrayRow>
  );
}
