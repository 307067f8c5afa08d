import type { JSX } from 'preact';
import type { Installation } from '../../../domain/installation.ts';
import type { ConsoleLink } from '../../../domain/integration.ts';
import { listInstallations } from '../../../settings/installations.ts';
import { readProfile } from '../../../settings/profiles.ts';
import { readSettings, saveSettings } from '../../../settings/settings.ts';
import { WRITE_MODE_LABELS } from '../../kit/labels.ts';
import { usePolicy, useSettings } from '../../kit/use-settings.tsx';
import type { Field } from '../form/field-row.tsx';
import { FieldsForm } from '../form/fields-form.tsx';
import { Section } from '../form/row.tsx';

type Candidate = Installation & { hasProjects: boolean };
/** By installation id: a switch or, where projects are boundaries, the project's id. */
type Choices = Record<string, boolean | string>;

async function listCandidates(): Promise<Candidate[]> {
  const enabled = (await listInstallations()).filter((installation) => installation.enabled);
  return Promise.all(
    enabled.map(async (one) => ({ ...one, hasProjects: Boolean((await readProfile(one.profileId))?.project) })),
  );
}

function fieldFor({ id, name, writeMode, hasProjects }: Candidate): Field<Choices> {
  const field = { name: id, label: name, help: `${id} · ${WRITE_MODE_LABELS[writeMode]}` };
  return hasProjects
    ? { ...field, kind: 'text', placeholder: "A project's id, to connect it" }
    : { ...field, kind: 'switch' };
}

async function save(from: string, change: Partial<Choices>): Promise<void> {
  const kept = (await readSettings()).connectedConsoles.filter((link) => link.from !== from || !(link.to in change));
  const added = Object.entries(change).flatMap(([to, choice]): ConsoleLink[] => {
    if (typeof choice !== 'string') return choice ? [{ from, to }] : [];
    return choice.trim() ? [{ from, to, project: choice.trim() }] : [];
  });
  await saveSettings({ connectedConsoles: [...kept, ...added] });
}

export function ConsolesTab(): JSX.Element | undefined {
  const consoles = useSettings(listCandidates);
  const links = useSettings(readSettings)?.connectedConsoles;
  const policy = usePolicy();
  if (!consoles || !links || !policy) return undefined;
  if (consoles.length < 2)
    return <p class="notice">Enable the copilot on a second console, and you can connect the two here.</p>;
  const locked = 'connectedConsoles' in policy.settings ? consoles.map(({ id }) => id) : [];
  return (
    <>
      {consoles.map(({ id, name }) => (
        <Section
          key={id}
          title={`From ${name} (${new URL(id).host})`}
          help="Its conversations may also reach these, as whoever is signed in there."
        >
          <FieldsForm<Choices>
            id={`connected:${id}`}
            fields={consoles.filter((other) => other.id !== id).map(fieldFor)}
            values={Object.fromEntries(
              links.filter(({ from }) => from === id).map(({ to, project }) => [to, project ?? true]),
            )}
            locked={locked}
            onSave={(change) => save(id, change)}
          />
        </Section>
      ))}
    </>
  );
}
