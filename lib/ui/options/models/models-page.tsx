import { Plus } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Failure } from '../../../domain/failure.ts';
import type { ListedModel } from '../../../domain/model.ts';
import { releasingAccess } from '../../../settings/access-in-use.ts';
import { type ListedProvider, listProviders, removeProvider } from '../../../settings/providers.ts';
import { modelsInUse } from '../../../settings/run-settings.ts';
import type { Settings } from '../../../settings/schema.ts';
import { askWorker } from '../../kit/ask-worker.ts';
import { ActionStatus, useAction } from '../../kit/use-action.tsx';
import { applied, ManagedMark, usePolicy, useSettings } from '../../kit/use-settings.tsx';
import { ActionButton, ConfirmButton } from '../form/buttons.tsx';
import type { Field } from '../form/field-row.tsx';
import { SettingsForm } from '../form/fields-form.tsx';
import { Row, Section } from '../form/row.tsx';
import { AccessNotice, Page } from '../page.tsx';
import { ModelName } from './model-picker.tsx';
import { describeTest } from './provider-draft.ts';
import { ProviderForm } from './provider-form.tsx';

const DEFAULT_MODEL: Field<Settings>[] = [
  {
    name: 'defaultModel',
    kind: 'model',
    none: 'None',
    label: 'Default model',
    help: 'An installation can pick another.',
  },
];

function ProviderItem({ provider, model }: { provider: ListedProvider; model?: string }): JSX.Element {
  const [editing, setEditing] = useState(false);
  const [trial, setTrial] = useState<{ model: string; listed: ListedModel[] }>();
  const action = useAction();
  if (editing) return <ProviderForm saved={provider} model={model} onClose={() => setEditing(false)} />;
  const { id, name, baseUrl, managed } = provider;
  /** A provider that nothing uses yet has no model to go by. */
  async function modelToTest(): Promise<string> {
    const known = trial?.model.trim() || model;
    if (known) return known;
    setTrial({ model: '', listed: [] });
    const listed = await askWorker({ type: 'list_models', provider, secrets: {} });
    const only = listed.length === 1 ? listed[0]?.id : undefined;
    setTrial((now) => ({ model: now?.model || only || '', listed }));
    if (!only) throw new Failure('bad_input', 'Choose a model to test, then test again.');
    return only;
  }
  async function test(): Promise<string> {
    return describeTest(
      await askWorker({ type: 'test_connection', provider, secrets: {}, model: await modelToTest() }),
    );
  }
  return (
    <div class="box">
      <Row label={name} help={baseUrl} locked={managed}>
        <ActionButton action={action} work={test}>
          Test connection
        </ActionButton>
        {!managed && (
          <>
            <button type="button" class="button" onClick={() => setEditing(true)}>
              Edit
            </button>
            <ConfirmButton
              action={action}
              work={() => applied(releasingAccess(() => removeProvider(id)))}
              question={`Remove ${name}?`}
              detail="Its key and headers are deleted. Installations that use it will need another model."
            >
              Remove
            </ConfirmButton>
          </>
        )}
      </Row>
      {trial && (
        <Row label="Model to test">
          <ModelName
            value={trial.model}
            models={trial.listed}
            onChange={(name) => setTrial({ ...trial, model: name })}
          />
        </Row>
      )}
      <AccessNotice address={baseUrl} />
      <ActionStatus action={action} />
    </div>
  );
}

export function ModelsPage(): JSX.Element | undefined {
  const providers = useSettings(listProviders);
  const inUse = useSettings(modelsInUse);
  const policy = usePolicy();
  const [adding, setAdding] = useState(false);
  if (!providers || !inUse || !policy) return undefined;
  const showsForm = policy.allowOwnProviders && (adding || providers.length === 0);
  const add = !showsForm && (
    <button type="button" class="button" onClick={() => setAdding(true)}>
      <Plus />
      Add provider
    </button>
  );
  return (
    <Page title="Models" help="Your messages, and what the copilot reads for them, go to the model that answers.">
      {providers.length > 0 && <SettingsForm fields={DEFAULT_MODEL} />}
      <Section title="Providers" action={policy.allowOwnProviders ? add : <ManagedMark />}>
        {providers.map((provider) => (
          <ProviderItem
            key={provider.id}
            provider={provider}
            model={inUse.find(({ providerId }) => providerId === provider.id)?.model}
          />
        ))}
        {showsForm && <ProviderForm onClose={adding ? () => setAdding(false) : undefined} />}
      </Section>
    </Page>
  );
}
