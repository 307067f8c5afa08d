import type { Cause } from '../domain/failure.ts';
import { readCustomization } from './customization.ts';
import { listProviders } from './providers.ts';
import { readSettings } from './settings.ts';

/** The address of the page and tab of the settings that cure a problem. With no cause, the installation's own. */
export async function settingsAddress(installationId: string, cause?: Cause): Promise<`/options.html#/${string}`> {
  const installation = `/options.html#/installations/${encodeURIComponent(installationId)}` as const;
  switch (cause) {
    case 'no_document':
    case 'unsupported_version':
    case 'signed_out':
      return `${installation}/connection`;
    case 'turned_off':
      return (await readSettings()).enabled ? installation : '/options.html#/general';
    case 'no_model':
      if ((await listProviders()).length === 0) return '/options.html#/start';
      // A pick outranks the default, so no other page can help.
      return (await readCustomization(installationId)).model ? `${installation}/agent` : '/options.html#/models';
    default:
      return installation;
  }
}
