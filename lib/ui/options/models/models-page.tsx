import { Plus } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type ListedProvider, listProviders, removeProvider } from '../../../settings/providers.ts';
import type { Settings } from '../../../settings/schema.ts';
import { readSettings } from '../../../settings/settings.ts';
import { ActionStatus } from '../../kit/action-status.tsx';
import { askWorker } from '../../kit/ask-worker.ts';
import { ManagedMark } from '../../kit/managed-mark.tsx';
import { useAction } from '../../kit/use-action.ts';
import { applied, usePolicy, useSettings } from '../../kit/use-settings.ts';
import { AccessNotice } from '../access-notice.tsx';
import { ActionButton, ConfirmButton } from '../form/buttons.tsx';
import type { Field } from '../form/field.ts';
import { Row, Section } from '../form/row.tsx';
import { SettingsForm } from '../form/settings-form.tsx';
import { Page } from '../page.tsx';
import { ProviderForm } from './provider-form.tsx';
import { describeTest } from './test-provider.ts';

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
  const action = useAction();
  if (editing) return <ProviderForm saved={provider} onClose={() => setEditing(false)} />;
  const { id, name, baseUrl, managed } = provider;
  return (
    <div class="box">
      <Row label={name} help={baseUrl} locked={managed}>
        {model && (
          <ActionButton
            action={action}
            work={() => askWorker({ type: 'test_connection', provider, secrets: {}, model }).then(describeTest)}
          >
            Test connection
          </ActionButton>
        )}
        {!managed && (
          <>
            <button type="button" class="button" onClick={() => setEditing(true)}>
              Edit
            </button>
            <ConfirmButton
              action={action}
              work={() => applied(removeProvider(id))}
              question={`Remove ${name}?`}
              detail="Its key and headers are deleted. Installations that use it will need another model."
            >
              Remove
            </ConfirmButton>
          </>
        )}
      </Row>
      <AccessNotice address={baseUrl} />
      <ActionStatus action={action} />
    </div>
  );
}

export function ModelsPage(): JSX.Element | undefined {
  const providers = useSettings(listProviders);
  const settings = useSettings(readSettings);
  const policy = usePolicy();
  const [adding, setAdding] = useState(false);
  if (!providers || !settings || !policy) return undefined;
  const { defaultModel } = settings;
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
            model={defaultModel?.providerId === provider.id ? defaultModel.model : undefined}
          />
        ))}
        {showsForm && <ProviderForm onClose={adding ? () => setAdding(false) : undefined} />}
      </Section>
    </Page>
  );
}
