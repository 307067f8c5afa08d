import { ChevronDown, ChevronRight } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { RunRecord } from '../../../domain/run.ts';
import { readSteps } from '../../../store/reads.ts';
import { RUN_STATUS_LABELS } from '../../kit/labels.ts';
import { useLiveQuery } from '../../kit/use-live-query.ts';
import { formatSum, TOKEN_COUNTS } from './spend.ts';

const PAGE_SIZE = 50;
const COLUMNS = ['Started', 'Installation', 'Model', 'Outcome'];

type NameOf = (installationId: string) => string;

function Steps({ runId }: { runId: string }): JSX.Element {
  const steps = useLiveQuery(() => readSteps(runId), [runId]);
  if (steps?.length === 0) return <p class="muted">It took no step.</p>;
  return (
    <ol class="run-steps">
      {steps?.map(({ seq, name, status, durationMs }) => (
        <li key={seq}>
          <code>{name}</code> <span class="muted">{`${status}, ${Math.round(durationMs).toLocaleString()} ms`}</span>
        </li>
      ))}
    </ol>
  );
}

function RunRows({ run, nameOf }: { run: RunRecord; nameOf: NameOf }): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <>
      <tr>
        <td>
          <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? <ChevronDown /> : <ChevronRight />}
            {new Date(run.startedAt).toLocaleString([], {
              month: 'short',
              day: 'numeric',
              hour: 'numeric',
              minute: '2-digit',
            })}
          </button>
        </td>
        <td>{nameOf(run.owner.installationId)}</td>
        <td>
          {run.model}
          <p class="muted">{run.agent}</p>
        </td>
        <td>
          <span class="badge" data-status={run.status}>
            {RUN_STATUS_LABELS[run.status]}
          </span>
        </td>
        <td>{run.stepCount}</td>
        {TOKEN_COUNTS.map(({ name }) => (
          <td key={name}>{formatSum([run], name)}</td>
        ))}
      </tr>
      {open && (
        <tr>
          <td colSpan={COLUMNS.length + 1 + TOKEN_COUNTS.length}>
            <Steps runId={run.id} />
          </td>
        </tr>
      )}
    </>
  );
}

export function RunsTable({ runs, nameOf }: { runs: RunRecord[]; nameOf: NameOf }): JSX.Element {
  const [limit, setLimit] = useState(PAGE_SIZE);
  return (
    <div class="box runs">
      <table>
        <thead>
          <tr>
            {[...COLUMNS, 'Steps', ...TOKEN_COUNTS.map(({ label }) => label)].map((label) => (
              <th key={label}>{label}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {runs.slice(0, limit).map((run) => (
            <RunRows key={run.id} run={run} nameOf={nameOf} />
          ))}
        </tbody>
      </table>
      {runs.length > limit && (
        <div class="box-footer">
          <button type="button" class="button" onClick={() => setLimit(limit + PAGE_SIZE)}>
            Show more of {runs.length.toLocaleString()}
          </button>
        </div>
      )}
    </div>
  );
}
