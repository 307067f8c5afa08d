import { Check } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { awaitingFirstVisit, listInstallations, peopleLastSeen } from '../../settings/installations.ts';
import { listProviders } from '../../settings/providers.ts';
import { readSettings } from '../../settings/settings.ts';
import { hasAccess } from '../../settings/site-access.ts';
import { hasFinishedRun } from '../../store/reads.ts';
import { askWorker } from '../kit/ask-worker.ts';
import { usePolicy, useSettings } from '../kit/use-settings.tsx';
import { ProviderForm } from './models/provider-form.tsx';
import { AccessNotice, linkTo, Page } from './page.tsx';

function Step({
  number,
  title,
  done,
  children,
}: {
  number: number;
  title: string;
  done: boolean;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <li class="step" data-done={done}>
      <span class="step-number">{done ? <Check role="img" aria-label="Done" /> : number}</span>
      <div class="stack grow">
        <h2>{title}</h2>
        {children}
      </div>
    </li>
  );
}

async function hasBeenAnswered(): Promise<boolean> {
  return hasFinishedRun(await peopleLastSeen());
}

async function checkDefaultProvider(): Promise<{ providerId: string; refusal?: string } | undefined> {
  const [{ defaultModel }, providers] = await Promise.all([readSettings(), listProviders()]);
  const provider = providers.find(({ id }) => id === defaultModel?.providerId);
  if (!provider || !(await hasAccess(provider.baseUrl))) return undefined;
  return { providerId: provider.id, refusal: await askWorker({ type: 'check_key', provider }) };
}

export function StartPage(): JSX.Element | undefined {
  const settings = useSettings(readSettings);
  const providers = useSettings(listProviders);
  const installations = useSettings(listInstallations);
  const answered = useSettings(hasBeenAnswered) ?? false;
  const check = useSettings(checkDefaultProvider);
  const policy = usePolicy();
  if (!settings || !providers || !installations || !policy) return undefined;
  const provider = providers.find(({ id }) => id === settings.defaultModel?.providerId);
  const refusal = check?.refusal;
  const connected = provider !== undefined && check?.providerId === provider.id && !refusal;
  const enabled = installations.filter((installation) => installation.enabled);
  const consoles = [...enabled, ...awaitingFirstVisit(policy, installations)];
  const canAdd = policy.allowOwnProviders && providers.length === 0;
  return (
    <Page title="Get started" help="A copilot beside your web console. It acts as you, on a model that you choose.">
      <ol>
        <Step number={1} title="Connect a model" done={connected}>
          <p class="muted">
            {provider &&
              !refusal &&
              `The copilot answers on ${settings.defaultModel?.model}, through ${provider.name}. `}
            {canAdd ? (
              'Your messages, and what the copilot reads for them, go to this provider.'
            ) : (
              <a href={linkTo('models')}>Choose the model</a>
            )}
          </p>
          {provider && <AccessNotice address={provider.baseUrl} />}
          {refusal && (
            <p class="alert" role="alert">
              {refusal}
            </p>
          )}
          {refusal && provider && !provider.managed && (
            <ProviderForm saved={provider} model={settings.defaultModel?.model} />
          )}
          {canAdd && <ProviderForm />}
        </Step>
        <Step number={2} title="Enable a console" done={enabled.length > 0}>
          <p class="muted">
            Open your console and sign in. Click Studio Copilot in the browser's toolbar (it may be under the
            puzzle-piece button), then <strong>Enable on this site</strong>. It runs nowhere else.
          </p>
          {consoles.length > 0 && (
            <p class="cluster">
              {consoles.map(({ id, name, colour }) => (
                <a key={id} class="button" href={`${id}/`} target="_blank" rel="noopener" data-colour={colour}>
                  <span class="dot" />
                  Open {name}
                </a>
              ))}
            </p>
          )}
        </Step>
        <Step number={3} title="Ask" done={answered}>
          <p class="muted">
            On the console, press <kbd>Ctrl+I</kbd> (<kbd>Cmd+I</kbd> on a Mac) or click Copilot at the bottom right.
            Try “What failed today?”
          </p>
        </Step>
      </ol>
    </Page>
  );
}
