import type { ConnectionTest, ListedModel, Provider, ProviderSecrets } from '../../domain/model.ts';
import { KeyRefused } from '../../model/diagnose.ts';
import { listModels, testConnection } from '../../model/test-connection.ts';
import { readVerdict, saveListedSizes, saveVerdict, withSavedSecrets } from '../../settings/providers.ts';
import { allowOrigin } from '../origin-rules.ts';
import { keepAlive } from '../runs/keep-alive.ts';

/** A provider as the options page has it now, saved or not. */
interface Endpoint {
  provider: Provider;
  secrets: ProviderSecrets;
}

async function prepare({ provider, secrets }: Endpoint): Promise<ProviderSecrets> {
  await allowOrigin(provider.baseUrl);
  return withSavedSecrets(provider, secrets);
}

export async function listModelsOf(endpoint: Endpoint): Promise<ListedModel[]> {
  const models = await keepAlive(listModels(endpoint.provider, await prepare(endpoint)));
  await saveListedSizes(endpoint.provider, models);
  return models;
}

export async function testModel(endpoint: Endpoint, model: string): Promise<ConnectionTest> {
  const { provider } = endpoint;
  const secrets = await prepare(endpoint);
  try {
    const result = await keepAlive(testConnection(provider, secrets, model));
    await saveVerdict(provider, secrets, {});
    return result;
  } catch (error) {
    if (error instanceof KeyRefused) await saveVerdict(provider, secrets, { refusal: error.message });
    throw error;
  }
}

/** Why the saved key is no good: from its last test, or else from asking for the models, which costs nothing. */
export async function keyRefusal(provider: Provider): Promise<string | undefined> {
  const verdict = await readVerdict(provider, await withSavedSecrets(provider, {}));
  if (verdict) return verdict.refusal;
  return listModelsOf({ provider, secrets: {} }).then(
    () => undefined,
    (error) => (error instanceof KeyRefused ? error.message : undefined),
  );
}
