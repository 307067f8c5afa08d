import { Failure } from '../domain/failure.ts';
import type { Installation } from '../domain/installation.ts';
import type { RunSettings } from '../domain/run.ts';
import { BUILT_IN_INSTRUCTIONS } from './built-in-instructions.ts';
import { readSettings } from './settings.ts';

/** What the next run on this installation starts with. Throws the reason why none can start. */
export async function runSettingsFor(installation: Installation): Promise<RunSettings> {
  const { enabled, providers, defaultModel } = await readSettings();
  if (!enabled || !installation.enabled) throw new Failure('turned_off', 'The copilot is turned off.');
  const provider = providers.find(({ id }) => id === defaultModel?.providerId);
  if (!provider || !defaultModel) throw new Failure('no_model', 'No model is set.');
  return { agent: 'studio-copilot', instructions: BUILT_IN_INSTRUCTIONS, provider, model: defaultModel.model };
}
