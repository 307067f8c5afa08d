import type { JSX } from 'preact';
import { revealStep } from '../panel/claims/reveal-step.ts';

export function StepLinks({ steps }: { steps: readonly number[] }): JSX.Element {
  return (
    <>
      {[...new Set(steps)].map((seq) => (
        <button key={seq} type="button" class="step-link" title="Show this step" onClick={() => revealStep(seq)}>
          step {seq}
        </button>
      ))}
    </>
  );
}
