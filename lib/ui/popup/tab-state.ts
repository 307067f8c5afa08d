import type { Failure } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import { readCustomization } from '../../settings/customization.ts';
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
  hasModel: boolean;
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
  return {
    origin: new URL(url).origin,
    installation: granted && installation?.enabled ? installation : undefined,
    turnedOff,
    switchLocked: enabled !== undefined,
    hasModel: provider !== undefined,
    addresses,
    granted,
  };
}
