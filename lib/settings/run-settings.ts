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

export interface Readiness {
  settings: RunSettings;
  /** Why these settings have no model. */
  noModel?: Failure;
}

/** What the next run on this installation starts with, even if that is no model. Throws when it is turned off. */
export async function readinessOf(installation: Installation): Promise<Readiness> {
  const [settings, providers, { agent, instructions, model: picked }] = await Promise.all([
    readSettings(),
    listProviders(),
    readCustomization(installation.id),
    requireTurnedOn(installation.id),
  ]);
  if (!installation.enabled) throw new Failure('turned_off', 'The copilot is turned off on this console.');
  const { defaultModel, standingInstructions } = settings;
  const choice = modelOf({ model: picked, agent }, defaultModel);
  const provider = providers.find(({ id }) => id === choice?.providerId);
  const own = {
    agent: agent?.name ?? BUILT_IN_AGENT,
    agentTools: agent?.tools,
    instructions: [standingInstructions.trim(), instructions].filter(Boolean).join('\n\n'),
    harness: settings,
  };
  if (!choice || !provider) {
    const lack = choice
      ? `The provider of ${choice.model} is gone. Choose a model under Settings › ${picked ? installation.name : 'Models'}.`
      : 'No model is set. Choose one under Settings › Models.';
    return { settings: runSettingsSchema.parse(own), noModel: new Failure('no_model', lack) };
  }
  const contextTokens = await contextSizeOf(provider, choice.model);
  return {
    settings: runSettingsSchema.parse({ ...own, provider: { ...provider, contextTokens }, model: choice.model }),
  };
}

/** The same for a run that needs a model. Throws the reason why none can start. */
export async function runSettingsFor(installation: Installation): Promise<RunSettings> {
  const { settings, noModel } = await readinessOf(installation);
  if (noModel) throw noModel;
  return settings;
}
