import { ChevronLeft } from 'lucide-preact';
import type { FunctionComponent, JSX } from 'preact';
import type { Kind } from '../records.ts';
import { resources } from '../resources.ts';
import type { Role } from '../roles.ts';
import { ActionButton } from './action-button.tsx';
import { actions } from './actions.ts';
import { Load, type Row } from './api.tsx';
import { go, inProject, Link } from './router.tsx';
import { sections } from './sections.tsx';
import { Badge, Facts, label } from './values.tsx';
import { views } from './views.ts';

function Opened({ kind, record, role }: { kind: Kind; record: Row; role: Role }): JSX.Element {
  const { path, noun, writers } = resources[kind];
  const [nameField = 'id'] = views[kind].columns;
  const name = String(record[nameField]);
  const parts = (sections[kind] ?? {}) as Record<string, FunctionComponent<Row>>;
  const elsewhere = ['id', nameField, 'description', 'status', 'error', 'draft', ...Object.keys(parts)];
  const offered = actions[kind]?.record.filter(
    ({ roles = writers, when = {} }) =>
      roles.includes(role) && Object.entries(when).every(([field, values]) => values.includes(record[field])),
  );
  const target = { path: inProject(path, record.id), subject: `${noun} ${name}`, record };
  return (
    <>
      <header class="heading">
        <h1>{name}</h1>
        {typeof record.status === 'string' && <Badge status={record.status} />}
        {'draft' in record && writers.includes(role) && (
          <button type="button" class="primary" onClick={() => go(inProject(path, record.id, 'edit'))}>
            Edit
          </button>
        )}
        {offered?.map((action) => (
          <ActionButton key={action.name} action={action} {...target} />
        ))}
        {typeof record.description === 'string' && <p class="muted">{record.description}</p>}
      </header>
      {typeof record.error === 'string' && <p role="alert">{record.error}</p>}
      <Facts facts={Object.entries(record).filter(([field]) => !elsewhere.includes(field))} />
      {Object.entries(parts).map(([heading, Part]) => (
        <section key={heading}>
          <h2>{label(heading)}</h2>
          <Part {...record} />
        </section>
      ))}
    </>
  );
}

export function Detail({ kind, id, role }: { kind: Kind; id: string; role: Role }): JSX.Element {
  const { path, title } = resources[kind];
  return (
    <>
      <nav class="back" aria-label="Back">
        <Link to={inProject(path)}>
          <ChevronLeft size={14} />
          {title}
        </Link>
      </nav>
      <Load<Row> path={inProject(path, id)}>{(record) => <Opened kind={kind} record={record} role={role} />}</Load>
    </>
  );
}
