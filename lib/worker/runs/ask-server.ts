import { browser } from 'wxt/browser';
import type { Installation } from '../../domain/installation.ts';
import type { Provider, ServedModel } from '../../domain/model.ts';
import { describeModel } from '../../model/served-model.ts';
import { readContextSizes, readProviderSecrets } from '../../settings/providers.ts';
import { type Readiness, readinessOf } from '../../settings/run-settings.ts';
import { allowOrigin } from '../origin-rules.ts';

/** A message waits for a server that is this quick. For any other, what it said last time will do. */
const QUICK_MS = 100;

interface Heard {
  served?: ServedModel;
  wasQuick: boolean;
}

async function servedBy(provider: Provider, model: string): Promise<ServedModel | undefined> {
  const key = `served:${JSON.stringify([provider.id, provider.api, provider.baseUrl, provider.contextTokens, model])}`;
  const last = (await browser.storage.session.get(key))[key] as Heard | undefined;
  const asking = Promise.all([readProviderSecrets(provider), allowOrigin(provider.baseUrl)])
    .then(async ([secrets]) => {
      const startedAt = Date.now();
      const served = (await describeModel(provider, secrets, model)) ?? last?.served;
      await browser.storage.session.set({ [key]: { served, wasQuick: Date.now() - startedAt < QUICK_MS } });
      return served;
    })
    // The run's first request meets the same trouble, and explains it.
    .catch(() => last?.served);
  return !last || last.wasQuick ? asking : last.served;
}

/** A new run's settings, with what the server says of its model. They last, so all its requests ask for one context. */
export async function readinessToRun(installation: Installation): Promise<Readiness> {
  const { settings, noModel } = await readinessOf(installation);
  const { provider, model } = settings;
  if (!provider || !model) return { settings, noModel };
  const { typed, listed } = await readContextSizes(provider);
  const isChosen = typed.has(model) || provider.contextTokens !== listed.get(model);
  const served = await servedBy(isChosen ? provider : { ...provider, contextTokens: undefined }, model);
  const contextTokens = served?.contextTokens ?? provider.contextTokens;
  return { settings: { ...settings, provider: { ...provider, contextTokens }, served } };
}
