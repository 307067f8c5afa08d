import { browser } from 'wxt/browser';
import { findOperation } from '../../catalog/operation.ts';
import { changeConsole } from '../../connections/console/change-console.ts';
import { openConsole } from '../../connections/console/connection.ts';
import { findStoredTokens } from '../../connections/console/credentials.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import type { Installation, StorageSignIn } from '../../domain/installation.ts';
import type { ConsoleChange } from '../../domain/installation-schema.ts';
import type { Page } from '../../domain/page-messages.ts';
import { releasingAccess } from '../../settings/access-in-use.ts';
import { readCustomization } from '../../settings/customization.ts';
import { peopleLastSeen, readInstallation } from '../../settings/installations.ts';
import { readConsoleTab, tabPage } from '../console-tab.ts';
import { within } from '../editors/inject.ts';
import { RESERVED_NAMES } from '../tool-registry.ts';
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

const PATIENCE_MS = 2000;

/** Someone may have signed in to a console and not opened the panel, which would have asked who they are. */
export async function checkPeople(): Promise<void> {
  const checks = [...(await peopleLastSeen()).keys()].map(async (installationId) => {
    const [tabId = browser.tabs.TAB_ID_NONE] = await tabsOf(await knownInstallation(installationId));
    await readConsoleTab({ tabId, installationId });
  });
  await within(PATIENCE_MS, Promise.allSettled(checks));
}

export function changeConnection(id: string, change: ConsoleChange): Promise<void> {
  // One at a time, so that each starts from what the one before it saved.
  return navigator.locks.request(`change-console:${id}`, async () => {
    const installation = await knownInstallation(id);
    const save = async (): Promise<unknown> => changeConsole(installation, change, await anyPageOf(installation));
    await releasingAccess(save);
  });
}

/** Why tools of the installation's replacement agent will not be offered. */
export async function agentWarnings(id: string): Promise<string[]> {
  const [installation, { agent }] = await Promise.all([knownInstallation(id), readCustomization(id)]);
  if (!agent?.tools.length) return [];
  try {
    const { catalog } = await openConsole(installation, await anyPageOf(installation));
    return agent.tools.flatMap(({ name, operationId }) => {
      if (RESERVED_NAMES.includes(name.toLowerCase()))
        return `The tool ${name} will not be offered: the copilot has one of that name.`;
      const operation = findOperation(catalog.operations, operationId);
      if (operation && operation.access !== 'hidden') return [];
      const why = operation ? 'is hidden from the copilot' : `is not an operation of ${installation.name}`;
      return `The tool ${name} will not be offered: "${operationId}" ${why}.`;
    });
  } catch (error) {
    return [`Its operations could not be checked. ${toProblem(error).message}`];
  }
}

export async function tokensInPage(id: string): Promise<StorageSignIn[]> {
  const installation = await knownInstallation(id);
  const page = await anyPageOf(installation);
  if (!page) throw new Failure('unreachable', `Open ${installation.name} in a tab and sign in, then look again.`);
  return findStoredTokens(page);
}
