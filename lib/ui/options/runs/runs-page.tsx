import { signal } from '@preact/signals';
import { Download } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { RunRecord } from '../../../domain/run.ts';
import { listInstallations } from '../../../settings/installations.ts';
import { runsSince } from '../../../store/reads.ts';
import { download } from '../../kit/download.ts';
import { useSettings, useSignedIn } from '../../kit/use-settings.tsx';
import { Page } from '../page.tsx';
import { RunsTable } from './runs-table.tsx';
import { formatSum, midnight, runsByDay, runsToCsv, TOKEN_COUNTS } from './spend.ts';
import './runs.css';

const darkTheme = matchMedia('(prefers-color-scheme: dark)');
const isDark = signal(darkTheme.matches);
darkTheme.addEventListener('change', ({ matches }) => {
  isDark.value = matches;
});

function DayChart({ runs, from }: { runs: RunRecord[]; from: number }): JSX.Element {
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

const FILTERS: { label: string; of(run: RunRecord): string }[] = [
  { label: 'Installation', of: ({ owner }) => owner.installationId },
  { label: 'Agent', of: ({ agent }) => agent },
  { label: 'Model', of: ({ model }) => model },
];

function Totals({ runs }: { runs: RunRecord[] }): JSX.Element {
  const totals = TOKEN_COUNTS.map(({ name, label }) => [label, formatSum(runs, name)]);
  return (
    <dl class="totals">
      {[['Runs', runs.length.toLocaleString()], ...totals].map(([label, value]) => (
        <div key={label}>
          <dt class="muted">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function RunsPage(): JSX.Element {
  const [days, setDays] = useState(30);
  const [chosen, setChosen] = useState<Record<string, string>>({});
  const from = days > 0 ? midnight(Date.now(), 1 - days) : 0;
  const all = useSignedIn((people) => runsSince(from, people), from);
  const installations = useSettings(listInstallations);
  const nameOf = (value: string): string => installations?.find(({ id }) => id === value)?.name ?? value;
  const runs = useMemo(
    () => (all ?? []).filter((run) => FILTERS.every(({ label, of }) => !chosen[label] || chosen[label] === of(run))),
    [all, chosen],
  );
  return (
    <Page title="Runs" help="Your runs and their tokens, as the person last signed in to each installation.">
      <div class="cluster filters">
        <select
          class="input"
          aria-label="Period"
          value={days}
          onInput={(event) => setDays(Number(event.currentTarget.value))}
        >
          {[7, 30, 90, 0].map((count) => (
            <option key={count} value={count}>
              {count > 0 ? `Last ${count} days` : 'All time'}
            </option>
          ))}
        </select>
        {FILTERS.map(({ label, of }) => (
          <select
            key={label}
            class="input"
            aria-label={label}
            value={chosen[label] ?? ''}
            onInput={(event) => setChosen({ ...chosen, [label]: event.currentTarget.value })}
          >
            <option value="">Every {label.toLowerCase()}</option>
            {[...new Set([...(all ?? []).map(of), chosen[label] ?? ''])]
              .filter(Boolean)
              .sort()
              .map((value) => (
                <option key={value} value={value}>
                  {nameOf(value)}
                </option>
              ))}
          </select>
        ))}
        <button
          type="button"
          class="button"
          disabled={runs.length === 0}
          onClick={() => download('copilot-runs.csv', runsToCsv(runs), 'text/csv')}
        >
          <Download />
          Export CSV
        </button>
      </div>
      {all && runs.length === 0 && (
        <p class="box empty">No runs here. Ask the copilot something, or widen the filters.</p>
      )}
      {runs.length > 0 && (
        <>
          <div class="box">
            <Totals runs={runs} />
            <DayChart runs={runs} from={from || (runs.at(-1)?.startedAt ?? Date.now())} />
          </div>
          <RunsTable runs={runs} nameOf={nameOf} />
          {runs.some(({ usage }) => usage.estimated) && (
            <p class="muted">~ marks an estimate: the provider did not report its counts.</p>
          )}
        </>
      )}
    </Page>
  );
}
