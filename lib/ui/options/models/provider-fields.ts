import { PRESETS } from '../../../domain/presets.ts';
import type { Field } from '../form/field.ts';
import type { ProviderDraft } from './provider-draft.ts';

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
      help: 'Automatic starts with Chat Completions.',
      choices: [
        { value: 'auto', label: 'Automatic' },
        { value: 'chat', label: 'Chat Completions' },
        { value: 'responses', label: 'Responses' },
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
