import { browser } from 'wxt/browser';
import { mcpTarget, readToolCatalog } from '../../connections/mcp/connection.ts';
import { readSearchService } from '../../connections/web/connection.ts';
import { search } from '../../connections/web/search.ts';
import type { Access } from '../../domain/effect.ts';
import { Failure, toProblem } from '../../domain/failure.ts';
import type { ConnectionTest, ListedModel, Provider, ProviderSecrets } from '../../domain/model.ts';
import { KeyRefused } from '../../model/diagnose.ts';
import { listModels, testConnection } from '../../model/test-connection.ts';
import { readVerdict, saveListedSizes, saveVerdict, withSavedSecrets } from '../../settings/providers.ts';
import { runOffscreen } from '../offscreen/client.ts';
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

export async function listMcpTools(url: string): Promise<{ name: string; access: Access }[]> {
  const { operations } = await readToolCatalog(url, runOffscreen);
  return operations.map(({ route, access }) => ({ name: route, access }));
}

/** The browser shows the server's own sign-in page, in a window of its own. */
export async function signInToMcp(url: string): Promise<void> {
  const target = await mcpTarget(url);
  const failed = (why: unknown): Failure =>
    new Failure('refused', `Signing in to ${target.server.name} did not finish. ${why}`);
  const state = crypto.randomUUID();
  const landing = await runOffscreen('start_sign_in', { ...target, state })
    .then((address) => keepAlive(browser.identity.launchWebAuthFlow({ url: address, interactive: true })))
    .catch((error) => Promise.reject(failed(toProblem(error).message)));
  const answer = new URLSearchParams(URL.parse(landing ?? '')?.search);
  if (answer.get('state') !== state) throw failed('The answer belongs to another sign-in.');
  const code = answer.get('code');
  if (!code) throw failed(answer.get('error_description') ?? answer.get('error') ?? 'The answer has no code.');
  await runOffscreen('finish_sign_in', { ...target, code, iss: answer.get('iss') ?? undefined }).catch((error) =>
    Promise.reject(failed(toProblem(error).message)),
  );
}

/** Gives the number of results. */
export async function testSearch(): Promise<number> {
  const service = await readSearchService();
  if (!service) throw new Failure('refused', 'Turn web access on and choose a search provider first.');
  return (await search(service, 'OpenAPI')).length;
}
