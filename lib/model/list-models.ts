import OpenAI from 'openai';
import { Failure, toProblem } from '../domain/failure.ts';
import type { ListedModel, Provider, ProviderSecrets } from '../domain/model.ts';

export async function listModels(provider: Provider, secrets: ProviderSecrets): Promise<ListedModel[]> {
  const client = new OpenAI({
    baseURL: provider.baseUrl,
    apiKey: secrets.apiKey || 'none',
    defaultHeaders: secrets.headers,
    dangerouslyAllowBrowser: true,
    maxRetries: 0,
    timeout: 15_000,
    fetchOptions: { credentials: 'omit', redirect: 'error' },
  });
  try {
    return (await client.models.list()).data.map(({ id }) => ({ id }));
  } catch (error) {
    throw new Failure('model', `${provider.name} did not list its models: ${toProblem(error).message}`);
  }
}
