import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Failure } from '../../../domain/failure.ts';
import type { ListedModel, Provider } from '../../../domain/model.ts';
import { savedSecretNames, saveProvider } from '../../../settings/providers.ts';
import { readSettings, saveSettings } from '../../../settings/settings.ts';
import { requestAccess } from '../../../settings/site-access.ts';
import { ActionStatus } from '../../kit/action-status.tsx';
import { askWorker } from '../../kit/ask-worker.ts';
import { useAction } from '../../kit/use-action.ts';
import { applied, useSettings } from '../../kit/use-settings.ts';
import { ActionButton } from '../form/buttons.tsx';
import { type Field, labelsOf } from '../form/field.ts';
import { FieldRow } from '../form/field-row.tsx';
import { Row } from '../form/row.tsx';
import { useDraft } from '../form/use-draft.ts';
import { ModelName } from './model-name.tsx';
import { draftFromPreset, endpointOf, type ProviderDraft } from './provider-draft.ts';
import { advancedFields, mainFields, presetField } from './provider-fields.ts';
import { describeTest } from './test-provider.ts';

/** With no `saved` provider, adds one. The first model that is named becomes the default. */
export function ProviderForm({ saved, onClose }: { saved?: Provider; onClose?(): void }): JSX.Element {
  const [blank] = useState(() => (saved ? { ...saved, model: '' } : draftFromPreset('openai')));
  const [draft = blank, setDraft] = useDraft<ProviderDraft>(`provider:${saved?.id}`);
  const [models, setModels] = useState<ListedModel[]>();
  const kept = useSettings(() => savedSecretNames(draft), draft.id, draft.baseUrl);
  const settings = useSettings(readSettings);
  const action = useAction();
  const needsDefault = settings !== undefined && !settings.defaultModel;

  async function reach(): Promise<ReturnType<typeof endpointOf>> {
    const endpoint = endpointOf(draft);
    await requestAccess(endpoint.provider.baseUrl);
    return endpoint;
  }
  async function list(): Promise<string> {
    const listed = await askWorker({ type: 'list_models', ...(await reach()) });
    setModels(listed);
    if (listed.length === 1 && listed[0]) setDraft({ ...draft, model: listed[0].id });
    return listed.length === 1 ? 'Found 1 model.' : `Found ${listed.length} models. Choose one in the Model field.`;
  }
  function requireModel(): string {
    if (draft.model.trim() === '') throw new Failure('bad_input', 'Model: choose or type one first.');
    return draft.model.trim();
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
    const contextTokens = provider.contextTokens ?? models?.find(({ id }) => id === draft.model)?.contextTokens;
    await saveProvider({ ...provider, contextTokens }, secrets);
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
  const advanced = advancedFields(draft.headers ? [] : (kept?.headers ?? []));
  return (
    <form
      class="box"
      onSubmit={(event) => {
        event.preventDefault();
        action.run(save);
      }}
    >
      {!saved && row(presetField(draft))}
      {mainFields(draft, draft.apiKey === undefined && kept?.hasKey === true).map(row)}
      <Row label="Model" help={needsDefault ? 'It must be able to call tools.' : 'For the connection test.'}>
        <ModelName value={draft.model} models={models} onChange={(model) => edit('model', model)} />
        <ActionButton action={action} work={list}>
          List models
        </ActionButton>
      </Row>
      <details>
        <summary>Advanced</summary>
        {advanced.map(row)}
        {kept && (kept.hasKey || kept.headers.length > 0) && (
          <Row label="Saved key and headers" help="They go when you save.">
            <button type="button" class="button" onClick={() => setDraft({ ...draft, apiKey: '', headers: [] })}>
              Clear
            </button>
          </Row>
        )}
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
