import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Installation, SignIn, StorageSignIn } from '../../../domain/installation.ts';
import type { ConsoleChange } from '../../../domain/installation-schema.ts';
import type { Profile } from '../../../profiles/schema/profile.ts';
import { askWorker } from '../../kit/ask-worker.ts';
import { ActionStatus, useAction } from '../../kit/use-action.tsx';
import { useSettings } from '../../kit/use-settings.tsx';
import { ActionButton } from '../form/buttons.tsx';
import { Row, Section } from '../form/row.tsx';
import { SubmitRow } from '../form/submit-row.tsx';

export async function changeConsole({ id }: Installation, change: ConsoleChange): Promise<string> {
  await askWorker({ type: 'change_console', installationId: id, change });
  return 'Saved';
}

function describe(signIn: SignIn): string {
  if (signIn.kind === 'cookie') return "The console's cookie";
  if (signIn.kind === 'token') return 'A pasted token';
  return `The token in ${signIn.area}Storage, under ${[signIn.key, signIn.field].filter(Boolean).join(' › ')}`;
}

export function SignInSection({
  installation,
  profile,
}: {
  installation: Installation;
  profile?: Profile;
}): JSX.Element {
  const { id: installationId } = installation;
  const signIn = installation.signIn ?? profile?.signIn ?? { kind: 'cookie' };
  const action = useAction();
  const hasToken = useSettings(() => askWorker({ type: 'has_token', installationId }).catch(() => false));
  const [candidates, setCandidates] = useState<StorageSignIn[]>([]);
  const choose = (chosen?: SignIn): Promise<string> => changeConsole(installation, { kind: 'sign_in', signIn: chosen });
  const paste = (token: string): Promise<string> => changeConsole(installation, { kind: 'token', token });
  async function look(): Promise<string | undefined> {
    const found = await askWorker({ type: 'find_stored_tokens', installationId });
    setCandidates(found);
    return found.length === 0 ? "The page's storage holds nothing that looks like a token." : undefined;
  }
  return (
    <Section title="Sign-in" help="How the copilot acts as you. The model never sees a cookie or a token.">
      <div class="box">
        <Row label="In use" help={describe(signIn)}>
          {installation.signIn && (
            <ActionButton action={action} work={() => choose()}>
              Use the default
            </ActionButton>
          )}
          <ActionButton action={action} work={look}>
            Find a token in the page
          </ActionButton>
        </Row>
        {candidates.map((candidate) => (
          <Row key={describe(candidate)} label={describe(candidate)}>
            <ActionButton action={action} work={() => choose(candidate).finally(() => setCandidates([]))}>
              Use this token
            </ActionButton>
          </Row>
        ))}
        <SubmitRow
          secret
          owner={installationId}
          label="Pasted token"
          help={(signIn.kind === 'token' && signIn.help) || 'For an API that does not take the sign-in of its pages.'}
          placeholder={hasToken ? 'Saved. Type to replace it.' : undefined}
          work={paste}
          buttons={(own) =>
            hasToken && (
              <ActionButton action={own} work={() => paste('')}>
                Remove token
              </ActionButton>
            )
          }
        />
        <ActionStatus action={action} />
      </div>
    </Section>
  );
}
