import type { Failure } from '../../domain/failure.ts';
import { type Installation, originsAwaitingConsent } from '../../domain/installation.ts';
import { readCustomization } from '../../settings/customization.ts';
import { settingsAddress } from '../../settings/fix-route.ts';
import { installationAt, managedFields } from '../../settings/installations.ts';
import { turnedOffAt } from '../../settings/on-switch.ts';
import { readPolicy } from '../../settings/policy.ts';
import { listProviders } from '../../settings/providers.ts';
import { readSettings } from '../../settings/settings.ts';
import { hasAccess } from '../../settings/site-access.ts';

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
  if (enabledOne && !enabledOne.documentUrl && !enabledOne.documentFile) {
    const text = enabledOne.documentRefusal ?? 'No API document was found.';
    lacks.push({ text, label: 'Add one', href: await settingsAddress(id, 'no_document') });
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
