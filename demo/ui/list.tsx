import type { JSX } from 'preact';
import type { Kind } from '../records.ts';
import { resources } from '../resources.ts';
import type { Role } from '../roles.ts';
import { ActionButton } from './action-button.tsx';
import { actions } from './actions.ts';
import { Load, type Row } from './api.tsx';
import { address, inProject, Link } from './router.tsx';
import { label, Value } from './values.tsx';
import { views } from './views.ts';

export function Table({ kind, query }: { kind: Kind; query: Record<string, string> }): JSX.Element {
  const { path, title } = resources[kind];
  const { columns } = views[kind];
  const cell = (row: Row, field: string) => {
    const value = <Value field={field} value={row[field]} />;
    return field === columns[0] && kind !== 'activity' ? <Link to={inProject(path, row.id)}>{value}</Link> : value;
  };
  return (
    <Load<{ total: number; items: Row[] }> path={`${inProject(path)}?${new URLSearchParams(query)}`}>
      {({ total, items }) =>
        total === 0 ? (
          <p class="notice">No {title.toLowerCase()} here.</p>
        ) : (
          <div class="card table">
            <table>
              <thead>
                <tr>
                  {columns.map((field) => (
                    <th key={field}>{label(field)}</th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {items.map((row) => (
                  <tr key={row.id}>
                    {columns.map((field) => (
                      <td key={field}>{cell(row, field)}</td>
                    ))}
                  </tr>
                ))}
              </tbody>
            </table>
            <footer>
              Showing {items.length} of {total}
            </footer>
          </div>
        )
      }
    </Load>
  );
}

export function List({ kind, role }: { kind: Kind; role: Role }): JSX.Element {
  const { path, title, noun, writers } = resources[kind];
  const [field = '', ...choices] = views[kind].filter ?? [];
  const chosen = address.value.searchParams.get(field);
  return (
    <>
      <header class="heading">
        <h1>{title}</h1>
        {writers.includes(role) &&
          actions[kind]?.list?.map((action) => (
            <ActionButton key={action.name} action={action} path={inProject(path)} subject={noun} />
          ))}
      </header>
      {field && (
        <nav class="filters" aria-label={label(field)}>
          <Link to={inProject(path)} current={!chosen}>
            All
          </Link>
          {choices.map((choice) => (
            <Link key={choice} to={`${inProject(path)}?${field}=${choice}`} current={choice === chosen}>
              {label(choice)}
            </Link>
          ))}
        </nav>
      )}
      <Table kind={kind} query={{ limit: '500', ...(chosen && { [field]: chosen }) }} />
    </>
  );
}
