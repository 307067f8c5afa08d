import type { ComponentChildren, JSX } from 'preact';
import type { Kind } from '../records.ts';
import { resources } from '../resources.ts';
import { inProject, Link } from './router.tsx';

const LINKS: Record<string, Kind> = {
  agentId: 'agents',
  runId: 'runs',
  suiteId: 'evalSuites',
  datasetId: 'datasets',
  trainingRunId: 'trainingRuns',
  knowledgeBaseId: 'knowledgeBases',
  knowledgeBases: 'knowledgeBases',
  skills: 'skills',
  connections: 'connections',
};

export function label(field: string): string {
  const words = field
    .replace(/(?<=.)(Id|At|Ms)$/, '')
    .replace(/[_-]|(?=[A-Z])/g, ' ')
    .toLowerCase();
  const sentence = words.charAt(0).toUpperCase() + words.slice(1);
  return sentence.replace(/\b(id|url|gpu|mcp)\b/i, (initials) => initials.toUpperCase());
}

function ago(moment: string): string {
  const minutes = Math.round((Date.now() - Date.parse(moment)) / 60_000);
  const format = new Intl.RelativeTimeFormat('en', { numeric: 'auto', style: 'short' });
  if (minutes < 60) return minutes < 1 ? 'just now' : format.format(-minutes, 'minute');
  if (minutes < 24 * 60) return format.format(-Math.floor(minutes / 60), 'hour');
  return new Date(moment).toLocaleDateString('en', { month: 'short', day: 'numeric' });
}

export function Badge({ status }: { status: string }): JSX.Element {
  return <span class={`badge ${status}`}>{label(status)}</span>;
}

export function Value({ field, value }: { field: string; value: unknown }): ComponentChildren {
  if (value === undefined || value === 'none' || String(value) === '') return <span class="muted">–</span>;
  if (Array.isArray(value)) {
    return (
      <span class="several">
        {value.map((one) => (
          <span key={one}>
            <Value field={field} value={one} />
          </span>
        ))}
      </span>
    );
  }
  if (typeof value === 'object') return Object.values(value ?? {}).join(' · ');
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (field === 'version' && value === 0) return 'Not published';
  if (field.endsWith('Ms')) return `${(Number(value) / 1000).toFixed(1)} s`;
  if (typeof value === 'number') return value.toLocaleString('en');
  const text = String(value);
  const linked = LINKS[field];
  if (linked) return <Link to={inProject(resources[linked].path, text)}>{text}</Link>;
  if (field === 'status' || field === 'feedback') return <Badge status={text} />;
  if (!field.endsWith('At')) return text;
  return (
    <time dateTime={text} title={new Date(text).toLocaleString()}>
      {ago(text)}
    </time>
  );
}

export function Facts({ facts }: { facts: [string, unknown][] }): JSX.Element {
  return (
    <dl class="facts">
      {facts.map(([field, value]) => (
        <div key={field}>
          <dt>{label(field)}</dt>
          <dd>
            <Value field={field} value={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
