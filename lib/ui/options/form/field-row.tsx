import type { JSX } from 'preact';
import { useId } from 'preact/hooks';
import type { ModelChoice } from '../../../settings/schema.ts';
import { ModelPicker } from '../models/model-picker.tsx';
import { Row } from './row.tsx';

export interface Choice {
  value: string;
  label: string;
  help?: string;
}

export type Control =
  | { kind: 'switch' }
  | { kind: 'text' | 'secret' | 'paragraph'; placeholder?: string }
  /** Empty stands for no value. */
  | { kind: 'number'; placeholder?: string }
  /** A list of strings, one a line. */
  | { kind: 'lines'; placeholder?: string }
  | { kind: 'select' | 'radios' | 'colour'; choices: readonly Choice[] }
  /** `none` is what choosing no model is called. */
  | { kind: 'model'; none: string };

export type Field<Values> = Control & { name: keyof Values & string; label: string; help?: string };

export function labelsOf<Values>(fields: readonly Field<Values>[]): Record<string, string> {
  return Object.fromEntries(fields.map(({ name, label }) => [name, label]));
}

export const choices = (labels: Record<string, string>): Choice[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

interface Props {
  field: Control & { label: string; help?: string };
  value: unknown;
  locked?: boolean;
  onChange(value: unknown): void;
}

function Choices({
  field,
  value,
  locked,
  onChange,
  id,
  choices,
}: Props & { id: string; choices: readonly Choice[] }): JSX.Element {
  const isColour = field.kind === 'colour';
  return (
    <div class={field.kind} role="radiogroup" aria-labelledby={`${id}-label`}>
      {choices.map((choice) => (
        <label key={choice.value} data-colour={isColour ? choice.value : undefined}>
          <input
            type="radio"
            name={id}
            checked={value === choice.value}
            disabled={locked}
            onChange={() => onChange(choice.value)}
          />
          <span class={isColour ? 'visually-hidden' : undefined}>
            {choice.label} <span class="muted">{choice.help}</span>
          </span>
        </label>
      ))}
    </div>
  );
}

function Input(props: Props & { id: string }): JSX.Element {
  const { field, value, locked, onChange, id } = props;
  const common = { 'aria-labelledby': `${id}-label`, 'aria-describedby': `${id}-help`, disabled: locked };
  const typed = (read: (text: string) => unknown = (text) => text) => ({
    ...common,
    class: 'input',
    placeholder: 'placeholder' in field ? field.placeholder : undefined,
    onInput: (event: { currentTarget: { value: string } }) => onChange(read(event.currentTarget.value)),
  });
  const text = String(value ?? '');
  switch (field.kind) {
    case 'switch':
      return (
        <button
          {...common}
          type="button"
          class="switch"
          role="switch"
          aria-checked={value === true}
          onClick={() => onChange(!value)}
        />
      );
    case 'text':
      return <input {...typed()} value={text} spellcheck={false} />;
    case 'secret':
      return <input {...typed()} value={text} type="password" autocomplete="off" />;
    case 'number':
      return <input {...typed((digits) => (digits === '' ? undefined : Number(digits)))} value={text} type="number" />;
    case 'paragraph':
      return <textarea {...typed()} value={text} />;
    case 'lines':
      return (
        <textarea
          {...typed((lines) => lines.split('\n'))}
          value={Array.isArray(value) ? value.join('\n') : ''}
          spellcheck={false}
        />
      );
    case 'select':
      return (
        <select {...typed()} value={text}>
          {field.choices.map((choice) => (
            <option key={choice.value} value={choice.value}>
              {choice.label}
            </option>
          ))}
        </select>
      );
    case 'radios':
    case 'colour':
      return <Choices {...props} choices={field.choices} />;
    case 'model':
      return (
        <ModelPicker none={field.none} value={value as ModelChoice | undefined} locked={locked} onChange={onChange} />
      );
  }
}

export function FieldRow(props: Props): JSX.Element {
  const id = useId();
  const { label, help, kind } = props.field;
  return (
    <Row id={id} label={label} help={help} locked={props.locked} wide={kind === 'paragraph' || kind === 'radios'}>
      <Input {...props} id={id} />
    </Row>
  );
}
