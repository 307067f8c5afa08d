import type { ConnectionTest, ModelRequest, Provider, ProviderSecrets } from '../domain/model.ts';
import { createModel } from './create-model.ts';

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
  const { toolCalls } = await createModel(provider, secrets, model)(PROBE, new AbortController().signal, () => {});
  const durationMs = Date.now() - startedAt;
  if (toolCalls.length > 0) return { durationMs, callsTools: true };
  const warning = `${model} answered, but did not call the tool that it was asked to. The copilot cannot read a console without tools: choose a model that supports them.`;
  return { durationMs, callsTools: false, warning };
}
