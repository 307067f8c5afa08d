import { changeConsole } from '../../connections/console/change-console.ts';
import { findStoredTokens } from '../../connections/console/stored-tokens.ts';
import type { ConsoleChange } from '../../domain/console-change.ts';
import { Failure } from '../../domain/failure.ts';
import type { Installation, StorageSignIn } from '../../domain/installation.ts';
import type { Page } from '../../domain/page-messages.ts';
import { readInstallation } from '../../settings/installations.ts';
import { tabPage } from '../tab-page.ts';
import { tabsOf } from './content-script.ts';

/** Enabled or not: a console can be set up while it is off. */
export async function knownInstallation(id: string): Promise<Installation> {
  const installation = await readInstallation(id);
  if (!installation) throw new Failure('refused', 'This installation has been removed.');
  return installation;
}

async function anyPageOf(installation: Installation): Promise<Page | undefined> {
  const [tabId] = await tabsOf(installation);
  return tabId === undefined ? undefined : tabPage(tabId, installation);
}

export async function changeConnection(id: string, change: ConsoleChange): Promise<void> {
  const installation = await knownInstallation(id);
  await changeConsole(installation, change, await anyPageOf(installation));
}

export async function tokensInPage(id: string): Promise<StorageSignIn[]> {
  const installation = await knownInstallation(id);
  const page = await anyPageOf(installation);
  if (!page) throw new Failure('unreachable', `Open ${installation.name} in a tab and sign in, then look again.`);
  return findStoredTokens(page);
}
