import type { JSX } from 'preact';
import { changeInstallation, listInstallations, managedFields } from '../../../settings/installations.ts';
import { usePolicy, useSettings } from '../../kit/use-settings.ts';
import { FieldsForm } from '../form/fields-form.tsx';
import { Section } from '../form/row.tsx';

function save(change: Partial<Record<string, boolean>>): Promise<unknown> {
  return Promise.all(
    Object.entries(change).map(([id, on]) =>
      changeInstallation(id, { writeMode: on ? 'write_without_asking' : 'ask' }),
    ),
  );
}

export function WriteWithoutAsking(): JSX.Element | undefined {
  const installations = useSettings(listInstallations)?.filter(({ writeMode }) => writeMode !== 'read_only');
  const policy = usePolicy();
  if (!policy || !installations?.length) return undefined;
  return (
    <Section title="Write without asking" help="Deletes, secrets and other risky changes still ask.">
      <FieldsForm
        id="write-without-asking"
        fields={installations.map(({ id, name }) => ({ name: id, kind: 'switch', label: name, help: id }))}
        values={Object.fromEntries(
          installations.map(({ id, writeMode }) => [id, writeMode === 'write_without_asking']),
        )}
        locked={installations.map(({ id }) => id).filter((id) => managedFields(policy, id).writeMode)}
        onSave={save}
      />
    </Section>
  );
}
