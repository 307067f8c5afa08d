import { TableProperties } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ChartSpec } from '../../domain/files/publication.ts';
import { reveal } from '../../domain/stand-ins.ts';
import { revealing } from '../kit/stand-ins.tsx';
import { IconButton } from '../panel/icon-button.tsx';
import { drawChart, liesFlat } from './draw-chart.ts';
import { Frame } from './frame.tsx';
import { Table } from './table.tsx';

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
