import { confirmSignOut } from '../../connections/console/sign-out.ts';
import { isUnderway } from '../../domain/conversation.ts';
import { rememberPerson } from '../../settings/last-seen.ts';
import { conversationsOf, deleteAllOf } from '../../store/writes/conversations.ts';
import { stopRun } from '../runs/scheduler.ts';
import { tabPage } from '../tab-page.ts';
import { type ConsoleTab, tellFrames } from './pages.ts';

/** Only a press of Sign out that the console then bears out removes anything. The run log stays. */
export async function forgetIfSignedOut({ binding, installation }: ConsoleTab): Promise<void> {
  const person = await confirmSignOut(installation, tabPage(binding.tabId, installation));
  if (person === undefined) return;
  const underway = (await conversationsOf(installation.id, person)).filter(isUnderway);
  await Promise.all(underway.map(({ id }) => stopRun(id)));
  await deleteAllOf(installation.id, person);
  await rememberPerson(installation.id, undefined);
  tellFrames({ signedOutOf: installation.id });
}
