import type { JSX } from 'preact';
import type { Settings } from '../../../settings/schema.ts';
import { readSettings, resetSettings, saveSettings } from '../../../settings/settings.ts';
import { ActionStatus, useAction } from '../../kit/use-action.tsx';
import { applied, usePolicy, useSettings } from '../../kit/use-settings.tsx';
import { ConfirmButton } from './buttons.tsx';
import { type Field, FieldRow, labelsOf } from './field-row.tsx';
import { useDraft } from './submit-row.tsx';

interface Props<Values> {
  id: string;
  fields: readonly Field<Values>[];
  values: Values;
  /** The names that the organization sets. */
  locked: readonly string[];
  onSave(change: Partial<Values>): Promise<unknown>;
  onReset?(): Promise<unknown>;
}

export function FieldsForm<Values>({ id, fields, values, locked, onSave, onReset }: Props<Values>): JSX.Element {
  const [draft, setDraft] = useDraft<Partial<Values>>(id);
  const action = useAction();
  const unlocked = Object.entries(draft ?? {}).filter(([name]) => !locked.includes(name));
  const change = Object.fromEntries(unlocked) as Partial<Values>;
  const shown = { ...values, ...change };
  const finish = async (work: Promise<unknown>, notice: string): Promise<string> => {
    await applied(work);
    setDraft(undefined);
    return notice;
  };
  const save = (event: Event): void => {
    event.preventDefault();
    action.run(() => finish(onSave(change), 'Saved'));
  };
  return (
    <form class="box" onSubmit={save}>
      {fields.map((field) => (
        <FieldRow
          key={field.name}
          field={field}
          value={shown[field.name]}
          locked={locked.includes(field.name)}
          onChange={(value) => setDraft({ ...change, [field.name]: value })}
        />
      ))}
      {fields.some(({ name }) => !locked.includes(name)) && (
        <div class="box-footer cluster" data-unsaved={draft !== undefined}>
          <button type="submit" class="button primary" disabled={!draft}>
            Save changes
          </button>
          {draft && (
            <button type="button" class="button" onClick={() => setDraft(undefined)}>
              Discard
            </button>
          )}
          {onReset && (
            <ConfirmButton
              action={action}
              work={() => finish(onReset(), 'Back to the defaults')}
              question="Reset to the defaults?"
              detail={`This resets: ${fields.map(({ label }) => label).join(', ')}.`}
            >
              Reset
            </ConfirmButton>
          )}
          <ActionStatus action={draft ? { ...action, notice: undefined } : action} labels={labelsOf(fields)} />
        </div>
      )}
    </form>
  );
}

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
