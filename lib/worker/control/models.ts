import type { Provider, ProviderSecrets } from '../../domain/model.ts';
import { withSavedSecrets } from '../../settings/providers.ts';
import { allowOrigin } from '../origin-rules.ts';
import { keepAlive } from '../runs/keep-alive.ts';

/** Calls a provider as the options page has it now, saved or not. */
export async function tryProvider<Value>(
  { provider, secrets }: { provider: Provider; secrets: ProviderSecrets },
  call: (provider: Provider, secrets: ProviderSecrets) => Promise<Value>,
): Promise<Value> {
  const complete = await withSavedSecrets(provider, secrets);
  await allowOrigin(provider.baseUrl);
  return keepAlive(call(provider, complete));
}
