import { BUILT_IN_AGENT } from '../domain/agent-definition.ts';
import { Failure } from '../domain/failure.ts';
import type { Installation } from '../domain/installation.ts';
import { type RunSettings, runSettingsSchema } from '../domain/run.ts';
import { type Customization, readCustomization } from './customization.ts';
import { listInstallations } from './installations.ts';
import { requireTurnedOn } from './on-switch.ts';
import { contextSizeOf, listProviders, saveProvider } from './providers.ts';
import type { ModelChoice } from './schema.ts';
import { readSettings } from './settings.ts';

function modelOf(
  { model, agent }: Pick<Customization, 'model' | 'agent'>,
  defaultModel?: ModelChoice,
): ModelChoice | undefined {
  return model ?? (defaultModel && { ...defaultModel, model: agent?.model ?? defaultModel.model });
}

/** The default model, then each installation's. */
export async function modelsInUse(): Promise<ModelChoice[]> {
  const [{ defaultModel }, installations] = await Promise.all([readSettings(), listInstallations()]);
  const customizations = await Promise.all(installations.map(({ id }) => readCustomization(id)));
  return [{}, ...customizations].flatMap((customization) => modelOf(customization, defaultModel) ?? []);
}

/** An earlier release kept one size for a provider. It becomes the size of the models that have been running on it. */
export async function migrateContextSizes(): Promise<void> {
  const [providers, choices] = await Promise.all([listProviders(), modelsInUse()]);
  for (const { contextTokens, ...provider } of providers) {
    const models = choices.filter(({ providerId }) => providerId === provider.id);
    if (provider.managed || !contextTokens || models.length === 0) continue;
    await saveProvider(provider, {}, new Map(models.map(({ model }) => [model, contextTokens])));
  }
}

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
  const choice = modelOf({ model: picked, agent }, defaultModel);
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
    provider: { ...provider, contextTokens: await contextSizeOf(provider, choice.model) },
    model: choice.model,
    harness: settings,
  });
}
