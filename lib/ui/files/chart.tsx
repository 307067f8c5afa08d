import {
  ArcElement,
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PieController,
  PointElement,
  ScatterController,
  Tooltip,
} from 'chart.js';
import { TableProperties } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ChartSpec } from '../../domain/files/publication.ts';
import { reveal } from '../../domain/stand-ins.ts';
import { revealing } from '../kit/stand-ins.tsx';
import { IconButton } from '../panel/icon-button.tsx';
import { Frame } from './frame.tsx';
import { Table } from './table.tsx';

Chart.register(ArcElement, BarController, BarElement, CategoryScale, Legend, LinearScale, LineController);
Chart.register(LineElement, PieController, PointElement, ScatterController, Tooltip);

/** Each stands out from both the light and the dark surface. */
const PALETTE = ['#6670e8', '#d9822b', '#1f9e89', '#d6558b', '#3f9bd8', '#9a6bdb', '#8a9a2b', '#8b909c'];
const LABEL_LENGTH = 22;
const DOTTED_POINTS = 40;

/** Names read better beside bars than slanted under them. Dates and long series keep to the bottom axis. */
function liesFlat({ type, labels }: ChartSpec): boolean {
  return type.endsWith('bar') && labels.length <= 30 && labels.some((label) => /^\D.{5}/.test(String(label)));
}

/** A canvas cannot read design tokens, so published.css sets the chart's colours as the canvas's own. */
function drawChart(canvas: HTMLCanvasElement, spec: ChartSpec): { destroy(): void } {
  const { type, labels, series } = spec;
  const { color, borderTopColor: gridColor, outlineColor: surface, fontFamily } = getComputedStyle(canvas);
  Object.assign(Chart.defaults, { color, borderColor: gridColor });
  Object.assign(Chart.defaults.font, { family: fontFamily, size: 11 });
  const datasets = series.map(({ name, values }, index) => ({
    label: name,
    data: type === 'scatter' ? values.map((y, at) => ({ x: Number(labels[at]), y })) : values,
    backgroundColor: type === 'pie' ? PALETTE : PALETTE[index],
    borderColor: type === 'pie' ? surface : PALETTE[index],
    borderWidth: type.endsWith('bar') ? 0 : 2,
    borderRadius: type === 'bar' ? 3 : 0,
    maxBarThickness: 28,
    pointRadius: type === 'line' && labels.length > DOTTED_POINTS ? 0 : 2.5,
  }));
  const axis = { stacked: type === 'stacked_bar', border: { display: false } };
  const short = (_: unknown, at: number): string =>
    String(labels[at]).replace(new RegExp(`(?<=^.{${LABEL_LENGTH}}).{2,}`, 'su'), '…');
  const flat = liesFlat(spec);
  const categories =
    type === 'scatter'
      ? { ...axis, title: { display: true, text: spec.x } }
      : {
          ...axis,
          grid: { display: false },
          ticks: { maxRotation: 0, autoSkip: !flat, autoSkipPadding: 12, callback: short },
        };
  const amounts = {
    ...axis,
    ticks: { maxTicksLimit: 6 },
    title: { display: series.length === 1, text: series[0]?.name },
  };
  const isLegendNeeded = type === 'pie' || series.length > 1;
  return new Chart(canvas, {
    type: type === 'stacked_bar' ? 'bar' : type,
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: flat ? 'y' : 'x',
      interaction: type === 'line' ? { mode: 'index', intersect: false } : { mode: 'nearest' },
      plugins: { legend: { display: isLegendNeeded, position: 'bottom', labels: { boxWidth: 10, boxHeight: 10 } } },
      scales: type === 'pie' ? {} : flat ? { x: amounts, y: categories } : { x: categories, y: amounts },
    },
  });
}

function Canvas({ spec }: { spec: ChartSpec }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const draw = () => canvas.current && drawChart(canvas.current, spec);
    let chart = draw();
    const theme = matchMedia('(prefers-color-scheme: dark)');
    theme.onchange = () => {
      chart?.destroy();
      chart = draw();
    };
    return () => {
      theme.onchange = null;
      chart?.destroy();
    };
  }, [spec]);
  const bars = spec.labels.length * (spec.type === 'bar' ? spec.series.length : 1);
  const height = liesFlat(spec) ? Math.min(640, 70 + Math.max(spec.labels.length * 24, bars * 14)) : 230;
  return (
    <div class="published-chart" style={{ height: `${height}px` }}>
      <canvas ref={canvas} role="img" aria-label={`Chart: ${spec.title}. "Show the data" gives its values.`} />
    </div>
  );
}

export function ChartView({ spec: stored }: { spec: ChartSpec }): JSX.Element {
  const spec = useMemo(() => reveal(stored, revealing.value), [stored, revealing.value]);
  const [showsData, setShowsData] = useState(false);
  const { x, labels, series, title } = spec;
  const grid = useMemo(
    () => ({
      columns: [x, ...series.map(({ name }) => name)],
      rows: labels.map((label, at) => [label, ...series.map(({ values }) => values[at] ?? null)]),
    }),
    [spec],
  );
  const toggle = (
    <IconButton
      icon={TableProperties}
      label="Show the data"
      pressed={showsData}
      onClick={() => setShowsData(!showsData)}
    />
  );
  return (
    <Frame kind="chart" title={title} tools={toggle}>
      {showsData ? <Table grid={grid} stem="chart" /> : <Canvas spec={spec} />}
    </Frame>
  );
}
