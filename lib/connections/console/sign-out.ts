import { browser } from 'wxt/browser';
import { needsSignIn, toProblem } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import type { Page } from '../../domain/page-messages.ts';
import { sleep } from '../../domain/retry.ts';
import { forgetPageToken } from './credentials.ts';
import { forgetVisit } from './learned/watch.ts';
import { openSession, personSlot } from './session.ts';

const WATCH_MS = 10_000;
const POLL_MS = 300;

/**
 * Call when the person has pressed something like Sign out. Gives who was signed in, once the console shows that they
 * no longer are. An expiry has no press, and a press that signs nobody out gives nothing.
 */
export async function confirmSignOut(installation: Installation, page: Page): Promise<string | undefined> {
  const slot = personSlot(installation);
  const person = (await browser.storage.session.get(slot))[slot] as string | undefined;
  for (const deadline = Date.now() + WATCH_MS; person && Date.now() < deadline; ) {
    await sleep(POLL_MS);
    const hasLeft = await openSession(installation, page)
      .then((session) => session.identify())
      .then(
        (identity) => identity.person !== person,
        (error) => needsSignIn(toProblem(error)),
      );
    if (!hasLeft) continue;
    await Promise.all([forgetPageToken(installation), forgetVisit(installation)]);
    return person;
  }
  // A token that the page has thrown away may still be good. A page that is still signed in will send it again.
  await forgetVisit(installation);
  return undefined;
}
