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
