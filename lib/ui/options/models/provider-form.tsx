import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Failure } from '../../../domain/failure.ts';
import { counted } from '../../../domain/files/file.ts';
import type { ListedModel, Provider, ProviderSecrets } from '../../../domain/model.ts';
import { releasingAccess } from '../../../settings/access-in-use.ts';
import { readContextSizes, savedSecretNames, saveProvider } from '../../../settings/providers.ts';
import { readSettings, saveSettings } from '../../../settings/settings.ts';
import { requestAccess } from '../../../settings/site-access.ts';
import { askWorker } from '../../kit/ask-worker.ts';
import { ActionStatus, useAction } from '../../kit/use-action.tsx';
import { applied, useSettings } from '../../kit/use-settings.tsx';
import { ActionButton } from '../form/buttons.tsx';
import { type Field, FieldRow, labelsOf } from '../form/field-row.tsx';
import { Row } from '../form/row.tsx';
import { useDraft } from '../form/submit-row.tsx';
import { ModelName } from './model-picker.tsx';
import {
  advancedFields,
  describeTest,
  draftFromPreset,
  endpointOf,
  mainFields,
  type ProviderDraft,
  presetField,
  sizesOf,
} from './provider-draft.ts';

interface Props {
  saved?: Provider;
  /** The model to start with. */
  model?: string;
  onClose?(): void;
}

/** With no `saved` provider, adds one. The first model that is named becomes the default. */
export function ProviderForm({ saved, model: inUse = '', onClose }: Props): JSX.Element {
  const [blank] = useState(() => (saved ? { ...saved, model: inUse } : draftFromPreset('openai')));
  const [draft = blank, setDraft] = useDraft<ProviderDraft>(`provider:${saved?.id}`);
  const [models, setModels] = useState<ListedModel[]>();
  const kept = useSettings(() => savedSecretNames(draft), draft.id, draft.baseUrl);
  const sizes = useSettings(() => readContextSizes(draft), draft.id, draft.baseUrl);
  const settings = useSettings(readSettings);
  const action = useAction();
  const needsDefault = settings !== undefined && !settings.defaultModel;
  const named = draft.model.trim();

  async function reach(): Promise<ReturnType<typeof endpointOf>> {
    const endpoint = endpointOf(draft);
    await requestAccess(endpoint.provider.baseUrl);
    return endpoint;
  }
  async function list(): Promise<string> {
    const listed = await askWorker({ type: 'list_models', ...(await reach()) });
    setModels(listed);
    if (listed.length === 1 && listed[0]) setDraft((now = draft) => ({ ...now, model: listed[0]?.id ?? '' }));
    return `Found ${counted(listed.length, 'model')}.${listed.length > 1 ? ' Choose one in the Model field.' : ''}`;
  }
  function requireModel(): string {
    if (named === '') throw new Failure('bad_input', 'Model: choose or type one first.');
    return named;
  }
  async function test(): Promise<string> {
    return describeTest(await askWorker({ type: 'test_connection', model: requireModel(), ...(await reach()) }));
  }
  function close(): void {
    setDraft(undefined);
    onClose?.();
  }
  async function save(): Promise<void> {
    const model = needsDefault ? requireModel() : undefined;
    const { provider, secrets } = await reach();
    const { typed } = await readContextSizes(provider);
    // A size that an earlier release kept for the whole provider goes to the model that is named.
    const { contextTokens, ...rest } = provider;
    if (contextTokens && named && !typed.has(named)) typed.set(named, contextTokens);
    const allSizes = sizesOf(draft, typed);
    await releasingAccess(() => saveProvider(named ? rest : provider, secrets, allSizes));
    close();
    await applied(saveSettings(model ? { defaultModel: { providerId: provider.id, model } } : {}));
  }

  const edit = (name: string, value: unknown): void => {
    if (name === 'preset' || name === 'baseUrl') setModels(undefined);
    // A key typed for one provider must not follow the form to another.
    setDraft(name === 'preset' ? draftFromPreset(String(value)) : { ...draft, [name]: value });
  };
  const row = (field: Field<ProviderDraft>): JSX.Element => (
    <FieldRow key={field.name} field={field} value={draft[field.name]} onChange={(value) => edit(field.name, value)} />
  );
  const { removed = [] } = draft;
  const advanced = advancedFields(removed.includes('headers') ? [] : (kept?.headers ?? []));
  const removal = (name: keyof ProviderSecrets, noun: string): JSX.Element => {
    const goes = removed.includes(name);
    const toggle = (): void => edit('removed', goes ? removed.filter((one) => one !== name) : [...removed, name]);
    return (
      <Row label={`Saved ${noun}`} help={goes ? 'To be removed when you save.' : undefined}>
        <button type="button" class="button" onClick={toggle}>
          {goes ? 'Keep' : 'Remove'} {noun}
        </button>
      </Row>
    );
  };
  const sizeKey = draft.sizes?.has('') ? '' : named;
  const size = draft.sizes?.has(sizeKey) ? draft.sizes.get(sizeKey) : (sizes?.typed.get(named) ?? draft.contextTokens);
  const listedSize = models?.find(({ id }) => id === named)?.contextTokens ?? sizes?.listed.get(named);
  return (
    <form
      class="box"
      onSubmit={(event) => {
        event.preventDefault();
        action.run(save);
      }}
    >
      {!saved && row(presetField(draft))}
      {mainFields(draft, !removed.includes('apiKey') && kept?.hasKey === true).map(row)}
      <Row
        label="Model"
        help={needsDefault ? 'It must be able to call tools.' : 'For the connection test and the context size.'}
      >
        <ModelName value={draft.model} models={models} onChange={(model) => edit('model', model)} />
        <ActionButton action={action} work={list}>
          List models
        </ActionButton>
      </Row>
      <details>
        <summary>Advanced</summary>
        <FieldRow
          field={{
            kind: 'number',
            label: 'Context size',
            help: `In tokens, for ${named || 'the model above'}. Each model has its own.`,
            placeholder: listedSize ? `${listedSize}, as listed` : 'Not known',
          }}
          value={size}
          onChange={(tokens) => edit('sizes', new Map(draft.sizes).set(sizeKey, tokens as number | undefined))}
        />
        {advanced.map(row)}
        {kept?.hasKey && removal('apiKey', 'key')}
        {kept && kept.headers.length > 0 && removal('headers', 'headers')}
      </details>
      <div class="box-footer cluster">
        <button type="submit" class="button primary">
          Save provider
        </button>
        <ActionButton action={action} work={test}>
          Test connection
        </ActionButton>
        {onClose && (
          <button type="button" class="button" onClick={close}>
            Cancel
          </button>
        )}
        <ActionStatus action={action} labels={labelsOf(advanced)} />
      </div>
    </form>
  );
}
