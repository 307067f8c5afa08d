import OpenAI from 'openai';
import { Failure } from '../domain/failure.ts';
import type { ConnectionTest, ListedModel, ModelRequest, Provider, ProviderSecrets } from '../domain/model.ts';
import { createClient, hostOf } from './client.ts';
import { createModel } from './create-model.ts';
import { diagnose, explain } from './diagnose.ts';
import { describeModel, factsOf, modelListSchema } from './served-model.ts';
import { parseJsonObject } from './text-calls.ts';

const TIMEOUT_SECONDS = 15;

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
  const { data } = modelListSchema.safeParse(answer);
  if (!data) throw explain({ trouble: 'wrong_address', words: '' }, provider, secrets);
  const isGemini = hostOf(provider) === 'generativelanguage.googleapis.com';
  return data
    .map((entry) => ({
      id: isGemini ? entry.id.replace(/^models\//, '') : entry.id,
      ...factsOf(entry),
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

/** A model whose template has no place for tools makes its calls as JSON, which its server holds to a schema. */
const SCHEMA_PROBE: ModelRequest = {
  instructions: 'Answer in JSON.',
  messages: [{ role: 'user', text: 'Call get_status.' }],
  tools: [],
  thinking: 'none',
  replySchema: {
    type: 'object',
    properties: { call: { const: 'get_status' } },
    required: ['call'],
    additionalProperties: false,
  },
};

/** Asks the model for one tool call, as a run would. Throws a `Failure` that says what to do. */
export async function testConnection(
  provider: Provider,
  secrets: ProviderSecrets,
  model: string,
): Promise<ConnectionTest> {
  const startedAt = Date.now();
  const served = await describeModel(provider, secrets, model).catch(() => undefined);
  const ask = createModel(provider, secrets, model, served);
  const probe = served?.takesTools === false ? SCHEMA_PROBE : PROBE;
  const deadline = new AbortController();
  const tooSlow = `${model} did not answer within ${TIMEOUT_MINUTES} minutes. Try again, or choose a smaller model.`;
  const timer = setTimeout(() => deadline.abort(new Failure('model', tooSlow)), TIMEOUT_MINUTES * 60_000);
  const { text, toolCalls } = await ask(probe, deadline.signal, () => {}).finally(() => clearTimeout(timer));
  const durationMs = Date.now() - startedAt;
  if (toolCalls.length > 0 || (probe.replySchema && parseJsonObject(text)?.call === 'get_status'))
    return { durationMs, callsTools: true };
  const warning = `${model} answered, but did not call the tool that it was asked to. The copilot cannot read a console without tools: choose a model that supports them.`;
  return { durationMs, callsTools: false, warning };
}
