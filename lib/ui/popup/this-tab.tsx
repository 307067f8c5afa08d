import { PanelRight } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Browser } from 'wxt/browser';
import type { Failure } from '../../domain/failure.ts';
import { type Installation, originsAwaitingConsent } from '../../domain/installation.ts';
import { readCustomization } from '../../settings/customization.ts';
import { settingsAddress } from '../../settings/fix-route.ts';
import { changeInstallation, installationAt, managedFields } from '../../settings/installations.ts';
import { turnedOffAt } from '../../settings/on-switch.ts';
import { readPolicy } from '../../settings/policy.ts';
import { listProviders } from '../../settings/providers.ts';
import { readSettings, saveSettings } from '../../settings/settings.ts';
import { hasAccess, requestAccess, whyNotAConsole } from '../../settings/site-access.ts';
import { askWorker } from '../kit/ask-worker.ts';
import { WRITE_MODE_LABELS } from '../kit/labels.ts';
import { type Action, ActionStatus, useAction } from '../kit/use-action.tsx';
import { applied, ManagedMark, useSettings } from '../kit/use-settings.tsx';

export interface TabState {
  origin: string;
  /** Only while it is enabled and the browser grants all that it needs. */
  installation?: Installation;
  turnedOff?: Failure;
  switchLocked: boolean;
  /** What the copilot lacks here, each with the address of the settings that cure it. */
  lacks: { text: string; label: string; href: string }[];
  /** What one prompt should ask for: policy can name a gateway or an API, but cannot grant it. */
  addresses: string[];
  granted: boolean;
}

export async function readTabState(url: string): Promise<TabState> {
  const [installation, turnedOff, { defaultModel }, providers, policy] = await Promise.all([
    installationAt(url),
    turnedOffAt(url),
    readSettings(),
    listProviders(),
    readPolicy(),
  ]);
  const { enabled, apiBase, documentUrl, model } = managedFields(policy, url);
  const choice = (installation ? (await readCustomization(installation.id)).model : model) ?? defaultModel;
  const provider = providers.find(({ id }) => id === choice?.providerId);
  const addresses = [url, apiBase, documentUrl, provider?.managed && provider.baseUrl].flatMap((one) => one || []);
  const granted = (await Promise.all(addresses.map(hasAccess))).every(Boolean);
  const enabledOne = granted && installation?.enabled ? installation : undefined;
  const id = installation?.id ?? url;
  const lacks: TabState['lacks'] = [];
  if (enabledOne?.documentRefusal && !enabledOne.documentUrl && !enabledOne.documentFile) {
    lacks.push({
      text: enabledOne.documentRefusal,
      label: 'Pick another',
      href: await settingsAddress(id, 'no_document'),
    });
  }
  for (const origin of enabledOne ? originsAwaitingConsent(enabledOne) : []) {
    const text = `Its API or document is at ${origin}, which you have not allowed.`;
    lacks.push({ text, label: 'Review', href: await settingsAddress(id, 'no_document') });
  }
  if (!provider)
    lacks.push({ text: 'No model is set.', label: 'Connect a model', href: await settingsAddress(id, 'no_model') });
  return {
    origin: new URL(url).origin,
    installation: enabledOne,
    turnedOff,
    switchLocked: enabled !== undefined,
    lacks: turnedOff ? [] : lacks,
    addresses,
    granted,
  };
}

interface Props {
  tabId: number;
  state: TabState;
  action: Action;
}

function NextStep({ text, label, href }: TabState['lacks'][number]): JSX.Element {
  return (
    <p class="notice">
      <span class="grow">{text}</span>
      <a class="button" href={href} target="_blank" rel="noopener">
        {label}
      </a>
    </p>
  );
}

function ReloadOffer({
  tabId,
  action,
  installationId,
}: Omit<Props, 'state'> & { installationId: string }): JSX.Element | undefined {
  const isOffered = useSettings(() => askWorker({ type: 'is_reload_offered', tabId, installationId }), action.busy);
  if (!isOffered) return undefined;
  const reload = (): Promise<void> => askWorker({ type: 'reload_to_learn', tabId, installationId });
  return (
    <p class="notice">
      <span class="grow">
        The copilot learns this console as its page loads. Save what you have typed, then reload.
      </span>
      <button type="button" class="button" onClick={() => action.run(reload)}>
        Reload
      </button>
    </p>
  );
}

function Enabled({ tabId, state, action, installation }: Props & { installation: Installation }): JSX.Element {
  const { id, name, colour, writeMode } = installation;
  const open = (): Promise<void> =>
    askWorker({ type: 'open_panel', tabId, installationId: id }).then(() => window.close());
  const disable = (): Promise<void> => applied(changeInstallation(id, { enabled: false }));
  return (
    <>
      <p class="cluster" data-colour={colour}>
        <span class="dot" />
        <span class="grow">Enabled on {name}</span>
        <span class="badge">{WRITE_MODE_LABELS[writeMode]}</span>
      </p>
      <div class="cluster">
        <button type="button" class="button primary grow" onClick={() => action.run(open)}>
          <PanelRight />
          Open copilot
        </button>
        <button type="button" class="button" disabled={state.switchLocked} onClick={() => action.run(disable)}>
          Disable on this site
        </button>
        {state.switchLocked && <ManagedMark />}
      </div>
      <ReloadOffer tabId={tabId} action={action} installationId={id} />
    </>
  );
}

function NotEnabled({ tabId, state, action }: Props): JSX.Element {
  async function enable(): Promise<void> {
    if (!state.granted) {
      await Promise.all([
        askWorker({ type: 'enable_when_granted', tabId, origin: state.origin }),
        requestAccess(...state.addresses),
      ]);
    }
    await askWorker({ type: 'enable_tab', tabId });
  }
  return (
    <>
      <p class="muted">The copilot can read this console as you, and asks before it makes a risky change.</p>
      <button type="button" class="button primary" onClick={() => action.run(enable)}>
        Enable on this site
      </button>
    </>
  );
}

function SiteState(props: Props): JSX.Element {
  const { turnedOff, installation } = props.state;
  if (!turnedOff) return installation ? <Enabled {...props} installation={installation} /> : <NotEnabled {...props} />;
  const turnOn = (): Promise<void> => applied(saveSettings({ enabled: true }));
  return (
    <p class="notice">
      <span class="grow">{turnedOff.message}</span>
      {turnedOff.cause === 'turned_off' && (
        <button type="button" class="button" onClick={() => props.action.run(turnOn)}>
          Turn on
        </button>
      )}
    </p>
  );
}

function Site({ tabId, url }: { tabId: number; url: string }): JSX.Element {
  const state = useSettings(() => readTabState(url));
  const action = useAction();
  return (
    <>
      <h2>{new URL(url).host}</h2>
      {state && <SiteState tabId={tabId} state={state} action={action} />}
      <ActionStatus action={action} />
      {state?.lacks.map((lack) => (
        <NextStep key={lack.text} {...lack} />
      ))}
    </>
  );
}

export function ThisTab({ tab }: { tab: Browser.tabs.Tab }): JSX.Element {
  const reason = whyNotAConsole(tab);
  return (
    <section class="stack" aria-label="This tab">
      {!reason && tab.id && tab.url ? <Site tabId={tab.id} url={tab.url} /> : <p class="muted">{reason}</p>}
    </section>
  );
}
