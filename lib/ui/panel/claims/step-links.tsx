import type { JSX } from 'preact';
import { showEarlier, shown } from '../state/shown.ts';

/** Opens a step's input and output, and whatever hides it, and takes the keyboard there. */
export async function revealStep(seq: number): Promise<void> {
  for (let first = shown.peek()?.events[0]; first && first.seq > seq; first = shown.peek()?.events[0]) {
    await showEarlier(first.seq - seq);
    await new Promise(requestAnimationFrame);
  }
  const step = document.querySelector(`[data-seq="${seq}"]`);
  const summary = step?.querySelector('summary');
  for (let around = summary ?? step; around; around = around.parentElement) {
    if (around instanceof HTMLDetailsElement) around.open = true;
  }
  summary?.focus({ preventScroll: true });
  // scrollIntoView would scroll the console's page too.
  const scroller = step?.closest('.thread-scroller');
  if (step && scroller) scroller.scrollBy(0, step.getBoundingClientRect().top - scroller.clientHeight / 3);
}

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
