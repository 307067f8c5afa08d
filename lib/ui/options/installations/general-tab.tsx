import type { JSX } from 'preact';
import type { Installation, WriteMode } from '../../../domain/installation.ts';
import { colourSchema, writeModeSchema } from '../../../domain/installation-schema.ts';
import { z } from '../../../domain/zod.ts';
import { changeInstallation } from '../../../settings/installations.ts';
import { askWorker } from '../../kit/ask-worker.ts';
import { WRITE_MODE_LABELS } from '../../kit/labels.ts';
import { ActionStatus, useAction } from '../../kit/use-action.tsx';
import { ConfirmButton } from '../form/buttons.tsx';
import type { Field } from '../form/field-row.tsx';
import { FieldsForm } from '../form/fields-form.tsx';
import { Row } from '../form/row.tsx';

export interface InstallationProps {
  installation: Installation;
  /** The fields that the organization sets. */
  locked: string[];
}

const WRITE_MODE_HELP: Record<WriteMode, string> = {
  ask: "A change waits for your approval, unless the console's profile calls it routine.",
  write_without_asking: 'Changes run at once. Deletes, secrets and other risky changes still ask.',
  read_only: 'The copilot changes nothing here.',
};

const FIELDS: Field<Installation>[] = [
  { name: 'enabled', kind: 'switch', label: 'Enabled', help: 'Turning it off deletes nothing.' },
  { name: 'name', kind: 'text', label: 'Name' },
  {
    name: 'colour',
    kind: 'colour',
    label: 'Colour',
    help: 'Tells production from staging at a glance.',
    choices: colourSchema.options.map((value) => ({ value, label: value })),
  },
  {
    name: 'writeMode',
    kind: 'radios',
    label: 'Write mode',
    choices: writeModeSchema.options.map((value) => ({
      value,
      label: WRITE_MODE_LABELS[value],
      help: WRITE_MODE_HELP[value],
    })),
  },
  { name: 'screenAllowed', kind: 'switch', label: 'Read the screen without asking' },
];

const changeSchema = z.looseObject({ name: z.string().trim().min(1, 'Give it a name.').max(80).optional() });

export function GeneralTab({ installation, locked }: InstallationProps): JSX.Element {
  const { id, name } = installation;
  const action = useAction();
  return (
    <>
      <FieldsForm
        id={`installation:${id}`}
        fields={FIELDS}
        values={installation}
        locked={locked}
        onSave={(change) => changeInstallation(id, changeSchema.parse(change))}
      />
      <div class="box">
        <Row label="Remove this installation" help="Takes back the extension's access to the site.">
          <ConfirmButton
            action={action}
            work={() => askWorker({ type: 'remove_installation', installationId: id })}
            question={`Remove ${name}?`}
            detail="Its settings, instructions and token are deleted. Its conversations come back if you enable it again."
          >
            Remove
          </ConfirmButton>
        </Row>
        <ActionStatus action={action} />
      </div>
    </>
  );
}
