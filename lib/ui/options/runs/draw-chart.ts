import { BarController, BarElement, CategoryScale, Chart, Legend, LinearScale, Tooltip } from 'chart.js';
import type { RunRecord } from '../../../domain/run.ts';
import { sumOf } from './spend.ts';

Chart.register(BarController, BarElement, CategoryScale, LinearScale, Legend, Tooltip);

/** A canvas cannot read design tokens, so runs.css sets the chart's colours as the canvas's own. */
export function drawChart(canvas: HTMLCanvasElement, days: [number, RunRecord[]][]): Chart {
  const { color, borderTopColor, accentColor, caretColor } = getComputedStyle(canvas);
  const dataset = (label: string, estimated: boolean, backgroundColor: string) => ({
    label,
    backgroundColor,
    maxBarThickness: 28,
    data: days.map(([, runs]) =>
      sumOf(
        runs.filter(({ usage }) => usage.estimated === estimated),
        'totalTokens',
      ),
    ),
  });
  const axis = { stacked: true, border: { display: false } };
  return new Chart(canvas, {
    type: 'bar',
    data: {
      labels: days.map(([day]) => new Date(day).toLocaleDateString([], { month: 'short', day: 'numeric' })),
      datasets: [dataset('Reported tokens', false, accentColor), dataset('Estimated tokens', true, caretColor)],
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: 'index', intersect: false },
      plugins: { legend: { align: 'end', labels: { color, boxWidth: 10, boxHeight: 10 } } },
      scales: {
        x: { ...axis, grid: { display: false }, ticks: { color, maxRotation: 0, maxTicksLimit: 10 } },
        y: { ...axis, grid: { color: borderTopColor }, ticks: { color, maxTicksLimit: 5, precision: 0 } },
      },
    },
  });
}
