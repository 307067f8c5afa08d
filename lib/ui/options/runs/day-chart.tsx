import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { RunRecord } from '../../../domain/run.ts';
import { runsByDay } from './spend.ts';

const darkTheme = matchMedia('(prefers-color-scheme: dark)');
const isDark = signal(darkTheme.matches);
darkTheme.addEventListener('change', ({ matches }) => {
  isDark.value = matches;
});

export function DayChart({ runs, from }: { runs: RunRecord[]; from: number }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const drawn = import('./draw-chart.ts').then(
      ({ drawChart }) => canvas.current && drawChart(canvas.current, runsByDay(runs, from, Date.now())),
    );
    return () => void drawn.then((chart) => chart?.destroy());
  }, [runs, from, isDark.value]);
  return (
    <div class="chart">
      <canvas ref={canvas} role="img" aria-label="Tokens by day. The table below lists the same runs." />
    </div>
  );
}
