import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { decodeFile } from '../../domain/files/decode.ts';
import { counted } from '../../domain/files/file.ts';
import {
  exportProfile,
  importProfile,
  listImportedProfiles,
  listProfiles,
  removeProfile,
} from '../../settings/profiles.ts';
import { askWorker } from '../kit/ask-worker.ts';
import { download } from '../kit/download.ts';
import { ActionStatus, useAction } from '../kit/use-action.tsx';
import { applied, ManagedMark, usePolicy, useSettings } from '../kit/use-settings.tsx';
import { ActionButton, ConfirmButton, FileButton } from './form/buttons.tsx';
import { SettingsForm } from './form/fields-form.tsx';
import { Row, Section, Warnings } from './form/row.tsx';
import { Page } from './page.tsx';

async function exportFile(id: string): Promise<void> {
  download(`${id}.json`, await exportProfile(id), 'application/json');
}

export function ProfilesPage(): JSX.Element | undefined {
  const profiles = useSettings(listProfiles);
  const imported = useSettings(listImportedProfiles);
  const policy = usePolicy();
  const action = useAction();
  const [warnings, setWarnings] = useState<string[]>([]);
  if (!profiles || !imported || !policy) return undefined;
  async function importFile(file: File): Promise<string> {
    setWarnings([]);
    const saving = importProfile((await decodeFile(file)).text);
    await applied(saving);
    const profile = await saving;
    setWarnings(await askWorker({ type: 'check_profile', profileId: profile.id }));
    return `Imported ${profile.name}. Choose it on an installation's Connection tab.`;
  }
  const add = (
    <FileButton action={action} accept=".json" work={importFile}>
      Import profile
    </FileButton>
  );
  return (
    <Page
      title="Profiles"
      help="A profile is a JSON file that describes one kind of console: its sign-in, screens and rules."
    >
      <Section
        title="Available"
        help="Export one to start your own. An import takes the place of the profile with its id."
        action={policy.allowOwnProfiles ? add : <ManagedMark />}
      >
        <ActionStatus action={action} />
        {action.notice && <Warnings warnings={warnings} />}
        <div class="box">
          {profiles.map(({ id, name, screens, operations }) => {
            const managed = policy.profiles.some((profile) => profile.id === id);
            const own = !managed && imported.some((profile) => profile.id === id);
            return (
              <Row
                key={id}
                label={name}
                locked={managed}
                help={`${own ? 'Imported · ' : ''}${counted(screens.length, 'screen')} · ${counted(operations.length, 'rule')}`}
              >
                <ActionButton action={action} work={() => exportFile(id)}>
                  Export
                </ActionButton>
                {own && (
                  <ConfirmButton
                    action={action}
                    work={() => applied(removeProfile(id))}
                    question={`Remove ${name}?`}
                    detail="Export it first if this is your only copy."
                  >
                    Remove
                  </ConfirmButton>
                )}
              </Row>
            );
          })}
        </div>
      </Section>
      <Section title="When you enable a site">
        <SettingsForm
          fields={[
            {
              name: 'shippedProfiles',
              kind: 'switch',
              label: 'Recognise known consoles',
              help: 'When off, a shipped profile is used only where you choose it. Consoles that have one keep it.',
            },
          ]}
        />
      </Section>
    </Page>
  );
}
