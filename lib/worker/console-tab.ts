import { browser } from 'wxt/browser';
import { openConsole } from '../connections/console/connection.ts';
import { locate, type Place } from '../connections/console/pointer.ts';
import type { OpenConsole } from '../connections/integrations.ts';
import { Failure } from '../domain/failure.ts';
import { containsUrl, type Identity, type Installation, type Owner } from '../domain/installation.ts';
import type { Page } from '../domain/page-messages.ts';
import { readInstallation, rememberPerson } from '../settings/installations.ts';
import { requireTurnedOn } from '../settings/on-switch.ts';
import { hasAccess } from '../settings/site-access.ts';
import { allowOrigin } from './origin-rules.ts';

export function tabPage(tabId: number, installation: Installation): Page {
  return {
    async ask(type, input) {
      const gone = new Failure('unreachable', `The tab with ${installation.name} has been closed or has left it.`);
      const tab = await browser.tabs.get(tabId).catch(() => undefined);
      if (!tab?.url || !containsUrl(installation, tab.url)) throw gone;
      return browser.tabs.sendMessage(tabId, { type, ...input }, { frameId: 0 }).catch(() => Promise.reject(gone));
    },
  };
}

export interface Binding {
  tabId: number;
  installationId: string;
}

/** The person in one tab of one installation, as they are now. */
export interface ConsoleTab {
  tabId: number;
  session: OpenConsole;
  page: Page;
  identity: Identity;
}

export async function requireInstallation(id: string): Promise<Installation> {
  const [installation, isGranted] = await Promise.all([readInstallation(id), hasAccess(id), requireTurnedOn(id)]);
  if (!installation?.enabled) throw new Failure('turned_off', 'The copilot is turned off on this console.');
  if (!isGranted) {
    throw new Failure('turned_off', `The browser no longer lets the copilot reach ${installation.name}.`);
  }
  return installation;
}

export async function readConsoleTab({ tabId, installationId }: Binding): Promise<ConsoleTab> {
  const installation = await requireInstallation(installationId);
  await allowOrigin(installation.apiBase ?? installation.origin);
  const page = tabPage(tabId, installation);
  const session = await openConsole(installation, page);
  const identity = await session.identify();
  await rememberPerson(installationId, identity.person);
  return { tabId, session, page, identity };
}

export async function placeOf({ session, page, identity }: ConsoleTab): Promise<Place & { owner: Owner }> {
  const place = await locate(session, page, identity);
  const owner = { installationId: session.installation.id, project: place.project, person: identity.person };
  return { ...place, owner };
}
