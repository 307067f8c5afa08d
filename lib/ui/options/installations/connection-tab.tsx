import type { JSX } from 'preact';
import { Failure } from '../../../domain/failure.ts';
import { decodeFile } from '../../../domain/files/decode.ts';
import { originsAwaitingConsent } from '../../../domain/installation.ts';
import type { ConsoleChange } from '../../../domain/installation-schema.ts';
import { listProfiles } from '../../../settings/profiles.ts';
import { requestAccess } from '../../../settings/site-access.ts';
import { ActionStatus, useAction } from '../../kit/use-action.tsx';
import { useSettings } from '../../kit/use-settings.tsx';
import { ActionButton, FileButton } from '../form/buttons.tsx';
import { FieldRow } from '../form/field-row.tsx';
import { Row, Section } from '../form/row.tsx';
import { SubmitRow } from '../form/submit-row.tsx';
import type { InstallationProps } from './general-tab.tsx';
import { changeConsole, SignInSection } from './sign-in-section.tsx';

// Text sent to the worker has to fit in one browser message.
const MAX_DOCUMENT_BYTES = 32 * 1024 * 1024;

const HINTS = {
  kind: 'switch',
  label: "Accept the document's x-copilot hints",
  help: 'Until you do, a hint can only make an operation ask more, never less.',
} as const;

export function ConnectionTab({ installation, locked }: InstallationProps): JSX.Element {
  const { documentUrl, documentFile, apiBase, profileId, allowedOrigins = [], hintsAccepted } = installation;
  const refusal = !documentUrl && !documentFile && installation.documentRefusal;
  const profiles = useSettings(listProfiles) ?? [];
  const action = useAction();
  const change = (made: ConsoleChange): Promise<string> => changeConsole(installation, made);
  const takeFile = async (file: File): Promise<string> => {
    if (file.size > MAX_DOCUMENT_BYTES) throw new Failure('bad_input', 'A document can be 32 MB at most.');
    return change({ kind: 'document_file', name: file.name, text: (await decodeFile(file)).text });
  };
  const allow = (origin: string): Promise<string> =>
    requestAccess(origin).then(() => change({ kind: 'consent', origin, allowed: true }));
  const wanted = (installation.wantedOrigins ?? []).filter((origin) => !allowedOrigins.includes(origin));
  const choices = [{ value: '', label: 'None' }, ...profiles.map(({ id, name }) => ({ value: id, label: name }))];
  return (
    <>
      {[...new Set([...originsAwaitingConsent(installation), ...wanted])].map((origin) => (
        <p key={origin} class="notice">
          <span class="grow">
            This console's API or document is at <strong>{origin}</strong>. Allow it only if you trust that address with
            your sign-in.
          </span>
          <ActionButton action={action} work={() => allow(origin)}>
            Allow
          </ActionButton>
        </p>
      ))}
      {refusal && <p class="notice">{refusal}</p>}
      <div class="box">
        <SubmitRow
          owner={installation.id}
          label="OpenAPI document"
          help={
            documentFile
              ? `Read from the file ${documentFile}.`
              : 'The address of the document, or of its Swagger UI or ReDoc page.'
          }
          value={documentUrl}
          placeholder={documentFile ? 'Give an address instead' : refusal ? 'Give another address' : 'None was found'}
          locked={locked.includes('documentUrl')}
          work={(url) => change({ kind: 'document_url', url })}
          buttons={(own) => (
            <>
              {' '}
              <FileButton action={own} accept=".json,.yaml,.yml" work={takeFile}>
                Use a file
              </FileButton>
              <ActionButton action={own} work={() => change({ kind: 'find_document' })}>
                Look again
              </ActionButton>
            </>
          )}
        />
        <SubmitRow
          owner={installation.id}
          label="API address"
          help="Requests go only to addresses below this one."
          value={apiBase}
          locked={locked.includes('apiBase')}
          work={(url) => change({ kind: 'api_base', url })}
          buttons={(own) =>
            installation.apiBaseChosen && (
              <ActionButton action={own} work={() => change({ kind: 'api_base' })}>
                Use the document's
              </ActionButton>
            )
          }
        />
        <FieldRow
          field={{
            kind: 'select',
            label: 'Profile',
            help: "Teaches the copilot this console's screens and rules.",
            choices,
          }}
          value={profileId}
          locked={locked.includes('profileId')}
          onChange={(id) => action.run(() => change({ kind: 'profile', profileId: String(id) || undefined }))}
        />
        <FieldRow
          field={HINTS}
          value={hintsAccepted}
          locked={locked.includes('hintsAccepted')}
          onChange={(on) => action.run(() => change({ kind: 'hints', accepted: on === true }))}
        />
        <ActionStatus action={action} />
      </div>
      <SignInSection installation={installation} profile={profiles.find(({ id }) => id === profileId)} />
      {allowedOrigins.length > 0 && (
        <Section title="Other addresses that you have allowed">
          <div class="box">
            {allowedOrigins.map((origin) => (
              <Row key={origin} label={origin}>
                <ActionButton action={action} work={() => change({ kind: 'consent', origin, allowed: false })}>
                  Withdraw
                </ActionButton>
              </Row>
            ))}
          </div>
        </Section>
      )}
    </>
  );
}
