import OpenAI from 'openai';
import { Failure } from '../domain/failure.ts';
import type { ListedModel, Provider, ProviderSecrets } from '../domain/model.ts';
import { z } from '../domain/zod.ts';
import { createClient, hostOf } from './client.ts';
import { diagnose } from './diagnose.ts';
import { explain } from './explain.ts';

const TIMEOUT_SECONDS = 15;

const tokens = z.int().positive().optional().catch(undefined);
const entriesSchema = z.array(
  z.object({
    id: z.string(),
    context_length: tokens,
    max_model_len: tokens,
    max_input_tokens: tokens,
    meta: z.object({ n_ctx: tokens }).optional().catch(undefined),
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
    }))
    .sort((a, b) => a.id.localeCompare(b.id));
}
