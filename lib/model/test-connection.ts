import OpenAI from 'openai';
import { Failure } from '../domain/failure.ts';
import type { ConnectionTest, ListedModel, ModelRequest, Provider, ProviderSecrets } from '../domain/model.ts';
import { z } from '../domain/zod.ts';
import { createClient, hostOf } from './client.ts';
import { createModel } from './create-model.ts';
import { diagnose, explain } from './diagnose.ts';

const TIMEOUT_SECONDS = 15;

const tokens = z.int().positive().optional().catch(undefined);
const entriesSchema = z.array(
  z.object({
    id: z.string(),
    context_length: tokens,
    max_model_len: tokens,
    max_input_tokens: tokens,
    meta: z.object({ n_ctx: tokens, n_params: tokens }).optional().catch(undefined),
  }),
);
/** Ollama's `data` is null until it has a model. */
const listSchema = z.union([
  entriesSchema,
  z.object({ data: entriesSchema.nullable() }).transform(({ data }) => data ?? []),
]);

/** The endpoint's models, by name. Throws a `Failure` that says what to do. */
export async function listModels(provider: Provider, secrets: ProviderSecrets): Promise<ListedModel[]> {
  // Anthropic lists twenty unless asked for more.
  const query = hostOf(provider) === 'api.anthropic.com' ? { limit: 1000 } : undefined;
  const answer = await createClient(provider, secrets)
    .get('/models', { query, timeout: TIMEOUT_SECONDS * 1000 })
    .catch((error: unknown) => {
      if (error instanceof SyntaxError || error instanceof OpenAI.NotFoundError) return undefined;
      if (!(error instanceof OpenAI.APIConnectionTimeoutError)) throw explain(diagnose(error), provider, secrets);
      throw new Failure(
        'model',
        `${provider.name} did not list its models within ${TIMEOUT_SECONDS} s. Check the address, or type the model's name.`,
      );
    });
  const { data } = listSchema.safeParse(answer);
  if (!data) throw explain({ trouble: 'wrong_address', words: '' }, provider, secrets);
  const isGemini = hostOf(provider) === 'generativelanguage.googleapis.com';
  return data
    .map((entry) => ({
      id: isGemini ? entry.id.replace(/^models\//, '') : entry.id,
      contextTokens: entry.context_length ?? entry.max_model_len ?? entry.max_input_tokens ?? entry.meta?.n_ctx,
      parameters: entry.meta?.n_params,
    }))
    .sort((a, b) => a.id.localeCompare(b.id));
}

/** Long enough for a local server to load its model. */
const TIMEOUT_MINUTES = 3;

const PROBE: ModelRequest = {
  instructions: 'Answer by calling a tool.',
  messages: [{ role: 'user', text: 'Call get_status for the job named backup.' }],
  tools: [
    {
      name: 'get_status',
      description: 'Reads the status of a job.',
      parameters: { type: 'object', properties: { job: { type: 'string' } }, required: ['job'] },
    },
  ],
};

/** Asks the model for one tool call, as a run would. Throws a `Failure` that says what to do. */
export async function testConnection(
  provider: Provider,
  secrets: ProviderSecrets,
  model: string,
): Promise<ConnectionTest> {
  const startedAt = Date.now();
  const ask = createModel(provider, secrets, model);
  const deadline = new AbortController();
  const tooSlow = `${model} did not answer within ${TIMEOUT_MINUTES} minutes. Try again, or choose a smaller model.`;
  const timer = setTimeout(() => deadline.abort(new Failure('model', tooSlow)), TIMEOUT_MINUTES * 60_000);
  const { toolCalls } = await ask(PROBE, deadline.signal, () => {}).finally(() => clearTimeout(timer));
  const durationMs = Date.now() - startedAt;
  if (toolCalls.length > 0) return { durationMs, callsTools: true };
  const warning = `${model} answered, but did not call the tool that it was asked to. The copilot cannot read a console without tools: choose a model that supports them.`;
  return { durationMs, callsTools: false, warning };
}
