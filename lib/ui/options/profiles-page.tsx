import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { decodeFile } from '../../domain/files/decode.ts';
import { counted } from '../../domain/files/file.ts';
import { mismatchesOf } from '../../profiles/coverage.ts';
import type { Profile } from '../../profiles/schema/profile.ts';
import { listInstallations } from '../../settings/installations.ts';
import {
  exportProfile,
  importProfile,
  listImportedProfiles,
  listProfiles,
  removeProfile,
} from '../../settings/profiles.ts';
import { readCached } from '../../store/reads.ts';
import { download } from '../kit/download.ts';
import { ActionStatus, useAction } from '../kit/use-action.tsx';
import { applied, ManagedMark, usePolicy, useSettings } from '../kit/use-settings.tsx';
import { ActionButton, ConfirmButton, FileButton } from './form/buttons.tsx';
import { Row, Section } from './form/row.tsx';
import { Page } from './page.tsx';

type Cached = { catalog: Parameters<typeof mismatchesOf>[1]; version?: string } | undefined;

/** Against the stored document of each console that uses the profile or has its title, so no request is sent. */
export async function profileWarnings(profile: Profile): Promise<string[]> {
  const title = profile.document.title.trim();
  const checked: string[][] = [];
  for (const { id, name, profileId } of await listInstallations()) {
    const { catalog, version } = ((await readCached(`catalog:${id}`)) as Cached) ?? {};
    if (catalog && (profileId === profile.id || catalog.title.toLowerCase().includes(title.toLowerCase()))) {
      checked.push(mismatchesOf(profile, catalog, version).map((mismatch) => `On ${name}, ${mismatch}`));
    }
  }
  if (checked.length > 0) return [...new Set(checked.flat())];
  return [
    `Its routes and tags were not checked: no document with "${title}" in its title has been read yet. Open the copilot on that console, then import the profile again.`,
  ];
}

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
    setWarnings(await profileWarnings(profile));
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
        {action.notice && warnings.length > 0 && (
          <div class="notice profile-warnings">
            <strong>Check before you rely on it</strong>
            <ul aria-label="Warnings">
              {warnings.map((warning) => (
                <li key={warning}>{warning}</li>
              ))}
            </ul>
          </div>
        )}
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
    </Page>
  );
}
