import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import type { ListedModel } from '../../../domain/model.ts';

interface Props {
  value: string;
  models?: ListedModel[];
  locked?: boolean;
  onChange(model: string): void;
}

/** Suggests the listed models but takes any name, since some providers list none. */
export function ModelName({ value, models = [], locked, onChange }: Props): JSX.Element {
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
