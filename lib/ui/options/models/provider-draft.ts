import { Failure } from '../../../domain/failure.ts';
import { type Provider, type ProviderSecrets, providerSchema } from '../../../domain/model.ts';
import { PRESETS } from '../../../domain/presets.ts';

/** A provider as it is being typed. A key or headers left undefined stay as they were saved. */
export interface ProviderDraft extends Provider {
  preset?: string;
  apiKey?: string;
  headers?: string[];
  model: string;
}

export function draftFromPreset(presetId: string): ProviderDraft {
  const { name = '', baseUrl = '' } = PRESETS.find(({ id }) => id === presetId) ?? {};
  return { id: crypto.randomUUID(), preset: presetId, name, baseUrl, api: 'auto', model: '' };
}

function parseHeaders(lines: string[]): Record<string, string> {
  const entries = lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    const [, name, value] = /^([\w-]+)\s*:\s*([ -~]+)$/.exec(line.trim()) ?? [];
    if (!name || !value) throw new Failure('bad_input', `Custom headers: write line ${index + 1} as "Name: value".`);
    return [[name, value]];
  });
  return Object.fromEntries(entries);
}

export function endpointOf(draft: ProviderDraft): { provider: Provider; secrets: ProviderSecrets } {
  // People paste the whole address from a provider's curl example.
  const baseUrl = draft.baseUrl.trim().replace(/(\/chat\/completions|\/responses|\/models)?\/*$/, '');
  const host = /^https?:\/\//i.test(baseUrl) && URL.parse(baseUrl)?.host;
  if (!host) throw new Failure('bad_input', 'Base URL: give an address that starts with http:// or https://.');
  if (baseUrl.includes('YOUR-RESOURCE')) throw new Failure('bad_input', 'Base URL: replace YOUR-RESOURCE with yours.');
  const apiKey = draft.apiKey?.trim().replace(/^Bearer\s+/i, '');
  if (apiKey && /[^!-~]/.test(apiKey)) {
    throw new Failure('bad_input', 'API key: it holds a space or an unusual character. Copy it again.');
  }
  return {
    provider: providerSchema.parse({ ...draft, baseUrl, name: draft.name.trim() || host }),
    secrets: { apiKey, headers: draft.headers && parseHeaders(draft.headers) },
  };
}
