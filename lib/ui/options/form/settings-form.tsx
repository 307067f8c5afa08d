import type { JSX } from 'preact';
import type { Settings } from '../../../settings/schema.ts';
import { readSettings, resetSettings, saveSettings } from '../../../settings/settings.ts';
import { usePolicy, useSettings } from '../../kit/use-settings.ts';
import type { Field } from './field.ts';
import { FieldsForm } from './fields-form.tsx';

export function SettingsForm({ fields }: { fields: readonly Field<Settings>[] }): JSX.Element | undefined {
  const settings = useSettings(readSettings);
  const policy = usePolicy();
  if (!settings || !policy) return undefined;
  const names = fields.map(({ name }) => name);
  return (
    <FieldsForm
      key={names.join()}
      id={names.join()}
      fields={fields}
      values={settings}
      locked={Object.keys(policy.settings)}
      onSave={saveSettings}
      onReset={() => resetSettings(names)}
    />
  );
}
