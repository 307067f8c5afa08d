import { browser } from 'wxt/browser';
import { Failure } from '../../domain/failure.ts';
import type { InboxAction, InboxSetting } from '../../domain/inbox.ts';
import type { Installation, Owner } from '../../domain/installation.ts';
import { KINDS } from '../../settings/duties.ts';
import { listInstallations } from '../../settings/installations.ts';
import { readPolicy } from '../../settings/policy.ts';
import { readProfile } from '../../settings/profiles.ts';
import { readSettings } from '../../settings/settings.ts';
import { database } from '../../store/database.ts';
import { isOfPeople, peopleLastSeen, readConversation } from '../../store/reads.ts';
import { markFindingsRead } from '../../store/writes/shift.ts';
import { type Binding, requireInstallation } from '../console-tab.ts';
import { checkPeople } from '../control/consoles.ts';
import { bringToFront, openConversation, projectTabs, tabFor, untilItAnswers } from '../control/open-panel.ts';
import { followLink } from '../panel/pages.ts';
import { showConversation } from '../panel/views.ts';
import { sendMessage } from '../runs/start-run.ts';
import { exportSchedules, importSchedules } from './transfer.ts';

/** The panel that asks, and whom it shows. The popup has none. */
export interface Asker {
  binding: Binding;
  owner?: Owner;
}

/** The project that is open, or else the one last worked in. Absent where one is needed and none is known. */
async function projectOf(installation: Installation, here: Owner | undefined): Promise<string | undefined> {
  if (here?.installationId === installation.id) return here.project;
  if (!(await readProfile(installation.profileId))?.project) return '';
  const open = (await projectTabs(installation)).find(({ project }) => project);
  if (open) return open.project;
  const person = (await peopleLastSeen()).get(installation.id);
  const newest = database.runs.orderBy('startedAt').reverse();
  const run = await newest
    .filter(({ owner }) => owner.installationId === installation.id && owner.person === person)
    .first();
  return run?.owner.project || undefined;
}

async function readSetting(here: Owner | undefined): Promise<InboxSetting> {
  const [installations, settings, policy] = await Promise.all([
    listInstallations(),
    readSettings(),
    readPolicy(),
    checkPeople(),
  ]);
  const off = Object.entries(KINDS)
    .filter(([, { onSwitch }]) => !settings[onSwitch])
    .map(([kind, { onSwitch }]) => [kind, onSwitch in policy.settings ? 'policy' : 'settings']);
  const listed = installations.map(async (installation) => {
    const { id, name, colour, enabled } = installation;
    return { id, name, colour, enabled, project: await projectOf(installation, here) };
  });
  return {
    installations: await Promise.all(listed),
    off: Object.fromEntries(off),
    tokenLimit: settings.scheduleTokenLimit,
  };
}

/** Leads to its conversation, to a new one with its diagnosis, or to the screen that it is about. */
export function openFinding(id: string, asker?: Asker): Promise<void> {
  // A double click must not start two diagnoses.
  return navigator.locks.request(`finding:${id}`, async () => {
    const [finding, people] = await Promise.all([database.findings.get(id), peopleLastSeen()]);
    // With nobody signed in, all that is left to open is the notice that says so.
    if (!finding || (people.get(finding.owner.installationId) ?? finding.owner.person) !== finding.owner.person) {
      throw new Failure('refused', 'This has been dismissed, or belongs to another person.');
    }
    const { owner, title, conversationId, step, url } = finding;
    // One that is unread again has gained a failure since its diagnosis was opened.
    if (conversationId && (finding.read || !step) && (await readConversation(conversationId))) {
      await openConversation(conversationId, asker?.binding.tabId);
    } else if (step) {
      const installation = await requireInstallation(owner.installationId);
      const tabId = await tabFor(installation, owner.project, { preferred: asker?.binding.tabId, url });
      const [binding, started] = [{ tabId, installationId: installation.id }, crypto.randomUUID()];
      await untilItAnswers(tabId, installation);
      await sendMessage(binding, started, title, undefined, undefined, step);
      await database.findings.update(id, { conversationId: started });
      await showConversation(binding, started);
      await bringToFront(tabId);
    } else if (url && asker?.owner?.installationId === owner.installationId && finding.dutyId) {
      await followLink(asker.binding, url);
    } else await browser.tabs.create({ url: url ?? browser.runtime.getURL('/popup.html?inbox') });
    await markFindingsRead([id]);
  });
}

async function openOwnConversation(id: string, asker: Asker | undefined): Promise<void> {
  const conversation = await readConversation(id);
  if (conversation && !isOfPeople(conversation, await peopleLastSeen())) {
    throw new Failure('refused', 'This conversation belongs to another person.');
  }
  await openConversation(id, asker?.binding.tabId);
  await markFindingsRead([id]);
}

export function actOnInbox(action: InboxAction, asker?: Asker): Promise<unknown> {
  switch (action.kind) {
    case 'read':
      return readSetting(asker?.owner);
    case 'open_finding':
      return openFinding(action.id, asker);
    case 'open_conversation':
      return openOwnConversation(action.id, asker);
    case 'export':
      return exportSchedules();
    case 'import':
      return importSchedules(action.text, action.accepted);
  }
}
