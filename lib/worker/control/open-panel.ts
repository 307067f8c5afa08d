import { browser } from 'wxt/browser';
import { Failure } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import { sleep } from '../../domain/retry.ts';
import { addressWithQuery, idNames, matchScreen, screenPath } from '../../profiles/screens.ts';
import { readProfile } from '../../settings/profiles.ts';
import { readConversation } from '../../store/reads.ts';
import { requireInstallation, tabPage } from '../console-tab.ts';
import { changeView, showConversation } from '../panel/views.ts';
import { tabsOf } from './content-script.ts';

const LOAD_MS = 20_000;
const LOOK_MS = 200;

export async function openPanel(tabId: number, installationId: string): Promise<void> {
  await changeView({ tabId, installationId }, { kind: 'open' });
}

/** The console's tabs, each with the project that it has open where projects are boundaries. */
export async function projectTabs(installation: Installation): Promise<{ tabId: number; project: string }[]> {
  const [tabIds, profile] = await Promise.all([tabsOf(installation), readProfile(installation.profileId)]);
  const tabs = tabIds.map(async (tabId) => {
    if (!profile?.project) return { tabId, project: '' };
    const { url = installation.id } = await browser.tabs.get(tabId);
    const open = matchScreen(profile.screens, addressWithQuery(url, installation.basePath))?.open;
    return { tabId, project: open?.[profile.project.id] ?? '' };
  });
  return Promise.all(tabs);
}

async function addressOfProject(installation: Installation, project: string): Promise<string> {
  const profile = await readProfile(installation.profileId);
  const name = profile?.project?.id;
  const screen = profile?.screens.find((one) => idNames(one).join() === name);
  return installation.id + (project && name && screen ? screenPath({ screen, open: { [name]: project } }) : '/');
}

/** A tab in which the panel can show what belongs to this project. With none, one is opened at `url`. */
export async function tabFor(
  installation: Installation,
  project: string,
  { preferred, url }: { preferred?: number; url?: string },
): Promise<number> {
  const fitting = (await projectTabs(installation)).filter((tab) => tab.project === project);
  const open = fitting.find(({ tabId }) => tabId === preferred) ?? fitting[0];
  if (open) return open.tabId;
  const { id } = await browser.tabs.create({
    url: url ?? (await addressOfProject(installation, project)),
    active: false,
  });
  if (id === undefined) throw new Failure('unreachable', `The browser did not open ${installation.name}.`);
  return id;
}

/** A page that never answers is most often a sign-in provider's, so it is put before the person. */
export async function untilItAnswers(tabId: number, installation: Installation): Promise<void> {
  const page = tabPage(tabId, installation);
  for (let waited = 0; waited < LOAD_MS; waited += LOOK_MS) {
    if (await page.ask('locate', {}).catch(() => undefined)) return;
    await sleep(LOOK_MS);
  }
  await bringToFront(tabId);
  throw new Failure('unreachable', `${installation.name} has not opened. Sign in there, then try again.`);
}

export async function bringToFront(tabId: number): Promise<void> {
  const tab = await browser.tabs.update(tabId, { active: true });
  if (tab) await browser.windows.update(tab.windowId, { focused: true });
}

/** Shows it in a tab of its console and project, the `preferred` one if that fits, opening one if there is none. */
export async function openConversation(conversationId: string, preferred?: number): Promise<void> {
  const conversation = await readConversation(conversationId);
  if (!conversation) throw new Failure('refused', 'This conversation has been deleted.');
  const installation = await requireInstallation(conversation.installationId);
  const [, project = '']: string[] = JSON.parse(conversation.ownerKey);
  const tabId = await tabFor(installation, project, { preferred });
  await showConversation({ tabId, installationId: installation.id }, conversationId);
  await bringToFront(tabId);
}
