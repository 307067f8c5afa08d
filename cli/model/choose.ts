import type { ModelEndpoint } from '../browser/extension.ts';
import { startEmbeddedModel } from './embedded.ts';

/** Ollama, LM Studio and llama.cpp, each on its own default port. */
const LOCAL_SERVERS = [11434, 1234, 8080].map((port) => `http://127.0.0.1:${port}/v1`);

async function firstChatModel(baseUrl: string, apiKey?: string): Promise<string | undefined> {
  const headers: HeadersInit = apiKey ? { authorization: `Bearer ${apiKey}` } : {};
  return fetch(`${baseUrl}/models`, { headers, signal: AbortSignal.timeout(2000) })
    .then((response) => response.json())
    .then(({ data }: { data: { id: string }[] }) => data.find(({ id }) => !/embed/i.test(id))?.id)
    .catch(() => undefined);
}

export async function modelFromEnvironment(env = process.env): Promise<ModelEndpoint | undefined> {
  const { OPENAI_BASE_URL: address, OPENAI_MODEL: named, OPENAI_API_KEY: apiKey } = env;
  if (!address && !(apiKey && named)) {
    if (apiKey) console.error('OPENAI_API_KEY is not used until OPENAI_MODEL names a model.');
    return undefined;
  }
  const baseUrl = (address || 'https://api.openai.com/v1').replace(/\/+$/, '');
  if (!/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? '')) {
    throw new Error(`OPENAI_BASE_URL must start with http:// or https://, and it is "${address}".`);
  }
  const model = named || (await firstChatModel(baseUrl, apiKey));
  if (!model) throw new Error(`Set OPENAI_MODEL: ${baseUrl} lists no models.`);
  return { baseUrl, model, apiKey };
}

export async function runningModel(servers = LOCAL_SERVERS): Promise<ModelEndpoint | undefined> {
  for (const baseUrl of servers) {
    const model = await firstChatModel(baseUrl);
    if (model) return { baseUrl, model };
  }
  return undefined;
}

/** The model in the environment, else a local server that is running, else the embedded one. */
export async function chooseModel(): Promise<ModelEndpoint | undefined> {
  const endpoint =
    (await modelFromEnvironment()) ??
    (await runningModel()) ??
    (await startEmbeddedModel().catch((error: Error) => void console.error(error.message)));
  console.error(
    endpoint ? `Model: ${endpoint.model} at ${endpoint.baseUrl}` : 'No model yet: the panel offers set-up.',
  );
  return endpoint;
}
