import type { JSX } from 'preact';
import { ADMINS, ADMINS_SETTINGS, MEMBERS, type Role } from '../roles.ts';
import { ActionButton } from './action-button.tsx';
import { Load, type Row } from './api.tsx';
import { inProject } from './router.tsx';
import { Facts, label } from './values.tsx';

export function Settings({ role }: { role: Role }): JSX.Element {
  const isAdmin = ADMINS.includes(role);
  const mayChange = ([field]: [string, unknown]) => isAdmin || !ADMINS_SETTINGS.includes(field);
  return (
    <>
      <header class="heading">
        <h1>Settings</h1>
      </header>
      {(isAdmin ? ['workspace', 'model-provider', 'browser'] : ['workspace']).map((section) => (
        <Load<Row> key={section} path={inProject('settings', section)}>
          {(values) => (
            <section>
              <header class="heading">
                <h2>{label(section)}</h2>
                {MEMBERS.includes(role) && (
                  <ActionButton
                    action={{
                      name: 'Edit',
                      route: 'PATCH',
                      fields: Object.fromEntries(Object.entries(values).filter(mayChange)),
                    }}
                    path={inProject('settings', section)}
                    subject={`${label(section).toLowerCase()} settings`}
                  />
                )}
              </header>
              <Facts facts={Object.entries(values)} />
            </section>
          )}
        </Load>
      ))}
    </>
  );
}
