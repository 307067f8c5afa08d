import { BUILT_IN_AGENT } from '../domain/agent-definition.ts';
import { Failure } from '../domain/failure.ts';
import type { Installation } from '../domain/installation.ts';
import { type RunSettings, runSettingsSchema } from '../domain/run.ts';
import { readCustomization } from './customization.ts';
import { requireTurnedOn } from './on-switch.ts';
import { listProviders } from './providers.ts';
import { readSettings } from './settings.ts';

/** What the next run on this installation starts with. Throws the reason why none can start. */
export async function runSettingsFor(installation: Installation): Promise<RunSettings> {
  const [settings, providers, { agent, instructions, model: picked }] = await Promise.all([
    readSettings(),
    listProviders(),
    readCustomization(installation.id),
    requireTurnedOn(installation.id),
  ]);
  if (!installation.enabled) throw new Failure('turned_off', 'The copilot is turned off on this console.');
  const { defaultModel, standingInstructions } = settings;
  const choice = picked ?? (defaultModel && { ...defaultModel, model: agent?.model ?? defaultModel.model });
  if (!choice) throw new Failure('no_model', 'No model is set. Choose one under Settings › Models.');
  const provider = providers.find(({ id }) => id === choice.providerId);
  if (!provider) {
    const place = picked ? installation.name : 'Models';
    throw new Failure('no_model', `The provider of ${choice.model} is gone. Choose a model under Settings › ${place}.`);
  }
  return runSettingsSchema.parse({
    agent: agent?.name ?? BUILT_IN_AGENT,
    agentTools: agent?.tools,
    instructions: [standingInstructions.trim(), instructions].filter(Boolean).join('\n\n'),
    provider,
    model: choice.model,
    harness: settings,
  });
}
