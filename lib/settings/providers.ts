import { type Provider, type ProviderSecrets, providerSchema, providerSecretsSchema } from '../domain/model.ts';
import { readKey, saveKey } from './keys.ts';
import { readSettings, saveSettings } from './settings.ts';

export async function readProviderSecrets({ id, baseUrl }: Provider): Promise<ProviderSecrets> {
  return providerSecretsSchema.parse((await readKey(`provider:${id}`, baseUrl)) ?? {});
}

export async function connectModel(baseUrl: string, model: string, secrets: ProviderSecrets): Promise<void> {
  const provider = providerSchema.parse({ id: baseUrl, name: URL.parse(baseUrl)?.host ?? '', baseUrl });
  const others = (await readSettings()).providers.filter(({ id }) => id !== provider.id);
  await saveKey(`provider:${provider.id}`, baseUrl, secrets);
  await saveSettings({ providers: [...others, provider], defaultModel: { providerId: provider.id, model } });
}
