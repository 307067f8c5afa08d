import OpenAI from 'openai';
import type { ListedModel, Provider, ProviderSecrets, ServedModel } from '../domain/model.ts';
import { PRESETS } from '../domain/presets.ts';
import { z } from '../domain/zod.ts';
import { besideApi, createClient, hostOf } from './client.ts';

const count = z.int().positive().optional().catch(undefined);
const entriesSchema = z.array(
  z.object({
    id: z.string(),
    owned_by: z.unknown().optional(),
    context_length: count,
    max_model_len: count,
    max_input_tokens: count,
    meta: z.object({ n_ctx: count, n_params: count }).optional().catch(undefined),
  }),
);
type Entry = z.infer<typeof entriesSchema>[number];

/** Ollama's `data` is null until it has a model. */
export const modelListSchema = z.union([
  entriesSchema,
  z.object({ data: entriesSchema.nullable() }).transform(({ data }) => data ?? []),
]);

export const factsOf = (entry: Entry): Omit<ListedModel, 'id'> => ({
  contextTokens: entry.context_length ?? entry.max_model_len ?? entry.max_input_tokens ?? entry.meta?.n_ctx,
  parameters: entry.meta?.n_params,
});

/** A message waits for this, so it is short. */
const LIST_MS = 1000;
const DETAILS_MS = 5000;

async function read<Value>(schema: z.ZodType<Value>, answer: Promise<unknown>): Promise<Value | undefined> {
  return schema.safeParse(await answer.catch(() => undefined)).data;
}

/** The client's own time limit ends when the headers arrive. */
const within = (ms: number): { signal: AbortSignal } => ({ signal: AbortSignal.timeout(ms) });

const loadedSchema = z.object({ models: z.array(z.object({ name: z.string(), context_length: count })) });

/** The context with which Ollama has this model in memory now. */
export async function loadedContext(client: OpenAI, model: string): Promise<number | undefined> {
  const loaded = await read(loadedSchema, client.get(besideApi(client, '/api/ps'), within(DETAILS_MS)));
  return loaded?.models.find(({ name }) => name === model || name === `${model}:latest`)?.context_length;
}

/** Room for the instructions, a few results and a reply, and little enough for a laptop's memory. */
const OLLAMA_CONTEXT = 16_384;

const shownSchema = z.object({
  model_info: z.record(z.string(), z.unknown()),
  parameters: z.string().optional(),
  capabilities: z.array(z.string()).optional(),
  remote_host: z.string().optional(),
});

/** Nothing, unless an Ollama has this model. `chosen` is the context size that the person has set. */
export async function askOllama(client: OpenAI, model: string, chosen?: number): Promise<ServedModel | undefined> {
  const version = client.get(besideApi(client, '/api/version'), within(DETAILS_MS));
  if (!(await read(z.object({ version: z.string() }), version))) return undefined;
  const [shown, loaded = 0] = await Promise.all([
    read(shownSchema, client.post(besideApi(client, '/api/show'), { body: { model }, ...within(DETAILS_MS) })),
    loadedContext(client, model),
  ]);
  if (!shown) return undefined;
  const { model_info: facts, parameters = '', capabilities, remote_host: remote } = shown;
  const longest = count.parse(facts[`${facts['general.architecture']}.context_length`]);
  const ofModelfile = Number(/^num_ctx +(\d+)/m.exec(parameters)?.[1] ?? 0);
  // A larger size that is already in use is kept, since asking for another would load the model again.
  const wanted = chosen ?? ((remote && longest) || Math.max(OLLAMA_CONTEXT, ofModelfile, loaded));
  return {
    server: 'ollama',
    contextTokens: Math.min(wanted, longest ?? wanted),
    parameters: count.parse(facts['general.parameter_count']),
    takesTools: capabilities?.includes('tools'),
  };
}

const propsSchema = z.object({ chat_template_caps: z.object({ supports_tools: z.boolean() }) });

const isHosted = (provider: Provider): boolean =>
  hostOf(provider).endsWith('.azure.com') ||
  PRESETS.some(({ baseUrl, needsKey }) => needsKey && new URL(baseUrl).hostname === hostOf(provider));

/** Ollama's names all have a tag, and its list is not there at all when the address lacks `/v1`. */
const mayBeOllama = (entries?: Entry[]): boolean =>
  !entries || entries.some(({ id, owned_by }) => id.includes(':') || owned_by === 'library');

/**
 * What the server says of a model. A plain server is asked only for its list, and any answer will do.
 * It gives nothing for a server that is slow, and throws for one that cannot be reached.
 */
export async function describeModel(
  provider: Provider,
  secrets: ProviderSecrets,
  model: string,
): Promise<ServedModel | undefined> {
  if (isHosted(provider)) return {};
  const client = createClient(provider, secrets);
  const isLikelyOllama = model.includes(':') || new URL(provider.baseUrl).port === '11434';
  const limit = within(isLikelyOllama ? DETAILS_MS : LIST_MS);
  const answer = await client.get('/models', limit).catch((error: unknown) => error);
  if (limit.signal.aborted) return undefined;
  if (answer instanceof OpenAI.APIConnectionError) throw answer;
  const entries = modelListSchema.safeParse(answer).data;
  if (provider.api === 'auto' && mayBeOllama(entries)) {
    const served = await askOllama(client, model, provider.contextTokens);
    if (served) return served;
  }
  // A llama-server that has one model answers to any name.
  const sole = entries?.length === 1 && entries[0]?.owned_by === 'llamacpp' ? entries[0] : undefined;
  const entry = entries?.find(({ id }) => id === model) ?? sole;
  if (!entry) return {};
  const { contextTokens, parameters } = factsOf(entry);
  const served = { contextTokens: provider.contextTokens ?? contextTokens, parameters };
  if (entry.owned_by !== 'llamacpp') return served;
  const props = sole && (await read(propsSchema, client.get(besideApi(client, '/props'), within(LIST_MS))));
  return { ...served, server: 'llama.cpp', takesTools: props?.chat_template_caps.supports_tools };
}
