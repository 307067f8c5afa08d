import { browser } from 'wxt/browser';
import { removeExpiredFiles } from '../../store/writes/files.ts';

const ALARM = 'expire-files';

/** At every start of the worker, which the alarm brings about in a browser that is left idle. */
export async function startExpiry(): Promise<void> {
  browser.alarms.onAlarm.addListener(({ name }) => name === ALARM && void removeExpiredFiles(Date.now()));
  await browser.alarms.create(ALARM, { periodInMinutes: 6 * 60 });
  await removeExpiredFiles(Date.now());
}
