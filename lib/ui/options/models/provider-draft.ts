import { Failure } from '../../../domain/failure.ts';
import { type ConnectionTest, type Provider, type ProviderSecrets, providerSchema } from '../../../domain/model.ts';
import { PRESETS } from '../../../domain/presets.ts';
import type { ContextSizes } from '../../../settings/providers.ts';
import type { Field } from '../form/field-row.tsx';

export function presetField({ preset }: ProviderDraft): Field<ProviderDraft> {
  const choices = PRESETS.map(({ id, name }) => ({ value: id, label: name }));
  return {
    name: 'preset',
    kind: 'select',
    label: 'Provider',
    help: PRESETS.find(({ id }) => id === preset)?.hint ?? 'Any server that speaks the OpenAI API.',
    choices: [...choices, { value: 'other', label: 'Other' }],
  };
}

export function mainFields({ preset }: ProviderDraft, hasKey: boolean): Field<ProviderDraft>[] {
  const needsKey = PRESETS.find(({ id }) => id === preset)?.needsKey;
  return [
    { name: 'baseUrl', kind: 'text', label: 'Base URL', placeholder: 'https://gateway.example.com/v1' },
    {
      name: 'apiKey',
      kind: 'secret',
      label: 'API key',
      help: 'Kept in this browser, sent only to this address, and never shown again.',
      placeholder: hasKey ? 'Saved. Type to replace it.' : needsKey ? 'Required' : 'Optional',
    },
  ];
}

export function advancedFields(savedHeaders: string[]): Field<ProviderDraft>[] {
  return [
    { name: 'name', kind: 'text', label: 'Name' },
    {
      name: 'api',
      kind: 'select',
      label: 'API',
      help: 'Automatic suits every preset. Choose one for a gateway that needs it.',
      choices: [
        { value: 'auto', label: 'Automatic' },
        { value: 'chat', label: 'Chat Completions' },
        { value: 'responses', label: 'Responses' },
        { value: 'messages', label: 'Anthropic Messages' },
      ],
    },
    {
      name: 'headers',
      kind: 'lines',
      label: 'Custom headers',
      help: 'One a line. Kept like the key.',
      placeholder: savedHeaders.length > 0 ? `Saved: ${savedHeaders.join(', ')}. Type to replace them.` : 'Name: value',
    },
  ];
}

/** A model that answers but calls no tool cannot read a console, so that is a failure too. */
export function describeTest({ callsTools, durationMs, warning }: ConnectionTest): string {
  if (!callsTools) throw new Failure('model', warning ?? 'The model answered, but did not call a tool.');
  return `Connected. The model called a tool in ${Math.round(durationMs).toLocaleString()} ms.`;
}

/** A provider as it is being typed. A key or headers left blank stay as they were saved. */
export interface ProviderDraft extends Provider {
  preset?: string;
  apiKey?: string;
  headers?: string[];
  /** The person has asked for these saved secrets to go. */
  removed?: (keyof ProviderSecrets)[];
  model: string;
  /** The context sizes that have been edited, by model. One that was typed before any model was named is under ''. */
  sizes?: Map<string, number | undefined>;
}

export function draftFromPreset(presetId: string): ProviderDraft {
  const { name = '', baseUrl = '' } = PRESETS.find(({ id }) => id === presetId) ?? {};
  return { id: crypto.randomUUID(), preset: presetId, name, baseUrl, api: 'auto', model: '' };
}

function parseHeaders(lines: string[]): Record<string, string> {
  const entries = lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    const [, name, value] = /^([\w-]+)\s*:\s*([!-~][ -~]*)$/.exec(line.trim()) ?? [];
    if (!name || !value) throw new Failure('bad_input', `Custom headers: write line ${index + 1} as "Name: value".`);
    return [[name, value]];
  });
  return Object.fromEntries(entries);
}

export function endpointOf(draft: ProviderDraft): { provider: Provider; secrets: ProviderSecrets } {
  // People paste the whole address from a provider's curl example.
  const baseUrl = draft.baseUrl.trim().replace(/(\/chat\/completions|\/responses|\/messages|\/models)?(?<!\/)\/*$/, '');
  const host = /^https?:\/\//i.test(baseUrl) && URL.parse(baseUrl)?.host;
  if (!host) throw new Failure('bad_input', 'Base URL: give an address that starts with http:// or https://.');
  if (baseUrl.includes('YOUR-RESOURCE')) throw new Failure('bad_input', 'Base URL: replace YOUR-RESOURCE with yours.');
  const apiKey = draft.apiKey?.trim().replace(/^Bearer\s+/i, '');
  if (apiKey && /[^!-~]/.test(apiKey)) {
    throw new Failure('bad_input', 'API key: it holds a space or an unusual character. Copy it again.');
  }
  const headers = parseHeaders(draft.headers ?? []);
  const ifRemoved = <Empty>(name: keyof ProviderSecrets, empty: Empty): Empty | undefined =>
    draft.removed?.includes(name) ? empty : undefined;
  return {
    provider: providerSchema.parse({ ...draft, baseUrl, name: draft.name.trim() || host }),
    secrets: {
      apiKey: apiKey || ifRemoved('apiKey', ''),
      headers: Object.keys(headers).length > 0 ? headers : ifRemoved('headers', {}),
    },
  };
}

/** The saved sizes with the draft's edits. */
export function sizesOf({ sizes = new Map(), model: named }: ProviderDraft, saved: ContextSizes): ContextSizes {
  const edits = [...sizes].map(([model, size]) => [model || named.trim(), size] as const);
  const all = [...new Map([...saved, ...edits])];
  const given = all.filter((entry): entry is [string, number] => entry[1] !== undefined);
  if (given.some(([model]) => model === ''))
    throw new Failure('bad_input', 'Model: name the one that the context size is for.');
  if (given.some(([, size]) => !Number.isSafeInteger(size) || size < 1)) {
    throw new Failure('bad_input', 'Context size: give a whole number above 0.');
  }
  return new Map(given);
}
