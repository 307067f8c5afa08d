import { Ban, CircleCheck, CircleDashed, CircleDot, CircleX } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import type { WorkflowStep } from '../definitions.ts';
import type { Kind, LogLine, Shown } from '../records.ts';
import { Load } from './api.tsx';
import { Table } from './list.tsx';
import { inProject } from './router.tsx';
import { Value } from './values.tsx';

const STEP_ICONS = {
  succeeded: CircleCheck,
  failed: CircleX,
  running: CircleDot,
  cancelled: Ban,
  skipped: CircleDashed,
};

function RunSteps({ steps }: Shown<'runs'>): JSX.Element {
  return (
    <ol class="card rows">
      {steps.map(({ name, status, durationMs }) => {
        const Icon = STEP_ICONS[status];
        return (
          <li key={name} class={status}>
            <Icon size={16} role="img" aria-label={status} />
            <span>{name}</span>
            <small>{status === 'skipped' ? 'Skipped' : <Value field="durationMs" value={durationMs} />}</small>
          </li>
        );
      })}
    </ol>
  );
}

function Logs({ id }: Shown<'runs'>): JSX.Element {
  return (
    <Load<{ lines: LogLine[] }> path={inProject('runs', id, 'logs')}>
      {({ lines }) => (
        <div class="card log" role="log">
          {lines.map(({ time, level, message }) => (
            <div key={time} class={level}>
              <time>{new Date(time).toLocaleTimeString('en-GB')}</time>
              <b>{level}</b>
              <span>{message}</span>
            </div>
          ))}
        </div>
      )}
    </Load>
  );
}

function Pipeline({ steps }: { steps: WorkflowStep[] }): JSX.Element {
  if (steps.length === 0) return <p class="notice">No steps yet.</p>;
  return (
    <ol class="card rows">
      {steps.map((step) => (
        <li key={step.id}>
          <span>{step.name}</span>
          <small>{step.type === 'tool' ? `${step.connection} · ${step.tool}` : step.type}</small>
          {step.type === 'loop' && <Pipeline steps={step.steps} />}
          {step.type === 'branch' && step.lanes.map((lane) => <Pipeline key={lane.when} steps={lane.steps} />)}
        </li>
      ))}
    </ol>
  );
}

function pairs(rows: [string, string][]): JSX.Element {
  return (
    <ul class="card rows">
      {rows.map(([main, aside]) => (
        <li key={main}>
          <span>{main}</span>
          <small>{aside}</small>
        </li>
      ))}
    </ul>
  );
}

const prose = (text: string) => <p class="card prose">{text}</p>;
const recentRuns = ({ id }: { id: string }) => <Table kind="runs" query={{ name: id, limit: '5' }} />;

/** What a record's screen shows below its facts, by heading. A heading that names a field takes it out of the facts. */
export const sections: { [K in Kind]?: Record<string, (record: Shown<K>) => ComponentChildren> } = {
  runs: { steps: RunSteps, logs: Logs },
  agents: { persona: ({ persona }) => prose(persona), recentRuns },
  workflows: { steps: Pipeline, recentRuns },
  sessions: { messages: ({ messages }) => pairs(messages.map(({ from, text }) => [text, from])) },
  prompts: { text: ({ text }) => prose(text) },
  documents: { text: ({ text }) => prose(text) },
  skills: { instructions: ({ instructions }) => prose(instructions) },
  knowledgeBases: { documents: ({ id }) => <Table kind="documents" query={{ knowledgeBaseId: id }} /> },
  connections: { tools: ({ tools }) => pairs(tools.map(({ name, description }) => [name, description])) },
  evalSuites: {
    cases: ({ cases }) => pairs(cases.map(({ input, expected }) => [input, expected])),
    evalRuns: ({ id }) => <Table kind="evalRuns" query={{ suiteId: id }} />,
  },
};
