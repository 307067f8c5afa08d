import { Failure } from '../domain/failure.ts';
import type { ConnectionTest, ModelRequest, Provider, ProviderSecrets } from '../domain/model.ts';
import { createModel } from './create-model.ts';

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
