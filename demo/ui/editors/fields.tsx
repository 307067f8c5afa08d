import type { JSX } from 'preact';

interface FieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
}

export function TextField({ label, value, onChange, rows }: FieldProps & { rows?: number }): JSX.Element {
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }) => onChange(currentTarget.value);
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is its control.
    <label class="field">
      <span>{label}</span>
      {rows ? <textarea rows={rows} value={value} onInput={onInput} /> : <input value={value} onInput={onInput} />}
    </label>
  );
}

/** `blank` names the empty choice, where there is one. */
export function Choice(props: FieldProps & { options: readonly string[]; blank?: string }): JSX.Element {
  const { label, value, onChange, options, blank } = props;
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {blank && <option value="">{blank}</option>}
        {[...new Set([...options, value])].filter(Boolean).map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );
}

export const idsOf = (entries: { id: string }[] = []): string[] => entries.map(({ id }) => id);
