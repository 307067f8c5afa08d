import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import type { ListedModel, Provider } from '../../../domain/model.ts';
import { listProviders } from '../../../settings/providers.ts';
import type { ModelChoice } from '../../../settings/schema.ts';
import { askWorker } from '../../kit/ask-worker.ts';
import { useLiveQuery } from '../../kit/use-live-query.ts';
import { useSettings } from '../../kit/use-settings.tsx';

interface ModelNameProps {
  value: string;
  models?: ListedModel[];
  locked?: boolean;
  onChange(model: string): void;
}

/** Suggests the listed models but takes any name, since some providers list none. */
export function ModelName({ value, models = [], locked, onChange }: ModelNameProps): JSX.Element {
  const id = useId();
  return (
    <>
      <input
        class="input"
        aria-label="Model"
        list={id}
        placeholder={models.length > 0 ? 'Choose or type a name' : 'Model name'}
        spellcheck={false}
        value={value}
        disabled={locked}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      <datalist id={id}>
        {models.map((model) => (
          <option key={model.id} value={model.id} />
        ))}
      </datalist>
    </>
  );
}

interface Props {
  none: string;
  value?: ModelChoice;
  locked?: boolean;
  onChange(choice: ModelChoice | undefined): void;
}

// These are only suggestions. The provider's own form says why a list cannot be had.
async function suggestions(provider: Provider | undefined): Promise<ListedModel[]> {
  return provider ? askWorker({ type: 'list_models', provider, secrets: {} }).catch(() => []) : [];
}

export function ModelPicker({ none, value, locked, onChange }: Props): JSX.Element {
  const providers = useSettings(listProviders);
  const provider = providers?.find(({ id }) => id === value?.providerId);
  const models = useLiveQuery(() => suggestions(locked ? undefined : provider), [provider?.baseUrl, provider?.id]);
  return (
    <div class="stack grow">
      <select
        class="input"
        aria-label="Model provider"
        value={value?.providerId ?? ''}
        disabled={locked}
        onInput={({ currentTarget: { value: providerId } }) =>
          onChange(providerId ? { providerId, model: '' } : undefined)
        }
      >
        <option value="">{none}</option>
        {value && providers && !provider && <option value={value.providerId}>A provider that has been removed</option>}
        {providers?.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      {value && (
        <ModelName
          value={value.model}
          models={models}
          locked={locked}
          onChange={(model) => onChange({ ...value, model })}
        />
      )}
    </div>
  );
}
