import { browser } from 'wxt/browser';

const PING_MS = 20_000;

/** The browser ends a worker after 30 s without an extension API call, even while tokens arrive. */
export async function keepAlive<Value>(work: Promise<Value>): Promise<Value> {
  const timer = setInterval(() => void browser.runtime.getPlatformInfo(), PING_MS);
  try {
    return await work;
  } finally {
    clearInterval(timer);
  }
}
