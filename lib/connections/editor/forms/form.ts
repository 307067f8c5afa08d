import type { FieldValue, FormCall, FormField } from '../../../domain/editor-page.ts';
import { Failure } from '../../../domain/failure.ts';
import { holdsSecret, isSecretName } from '../../../domain/secrets.ts';
import { z } from '../../../domain/zod.ts';
import { askScript, type CallScript } from '../page-script.ts';

export const fieldValueSchema = z.union([z.string(), z.boolean(), z.array(z.string())]);
const formSchema = z.object({
  place: z.string(),
  fields: z.array(
    z.object({
      field: z.string().max(200),
      name: z.string(),
      type: z.string().max(20),
      value: fieldValueSchema.optional(),
      options: z.array(z.object({ value: z.string(), label: z.string() })).optional(),
      required: z.boolean().optional(),
      limits: z.string().optional(),
    }),
  ),
});

export interface Form {
  place: string;
  fields: FormField[];
}

const plain = (words: string): string =>
  words
    .replace(/\([^()]*\)/g, '')
    .trim()
    .toLowerCase();

/** Also the Value beside a Key of DB_PASSWORD, and the Value on a screen of secrets. */
function isSecret({ field, name, type, value: own }: FormField, { place, fields }: Form): boolean {
  if (type === 'checkbox') return false;
  if (isSecretName(field.replace(/\(.*/, '')) || isSecretName(name)) return true;
  if (![field, name].some((words) => /^(val|value|data)$/.test(plain(words)))) return false;
  const namesSecret = ({ field: label, value }: FormField) =>
    /\b(key|name)$/.test(plain(label)) && holdsSecret(String(value), own);
  return /secret|credential/i.test(place) || fields.some(namesSecret);
}

export async function readForm(script: CallScript): Promise<Form> {
  const form = await askScript(script, { method: 'read' } satisfies FormCall, formSchema);
  const fields = form.fields.filter((field) => !isSecret(field, form));
  if (fields.length === 0) throw new Failure('refused', 'No form is open, or it holds only secrets.');
  return { place: form.place, fields };
}

export function findField({ fields }: Form, wanted: string): FormField {
  const [found, ...others] =
    [
      fields.filter(({ field }) => field === wanted),
      fields.filter(({ name }) => name === wanted),
      fields.filter(({ field, name }) => [field, name].some((words) => words && plain(words) === plain(wanted))),
    ].find(({ length }) => length > 0) ?? [];
  if (found && others.length === 0) return found;
  const choices = (found ? [found, ...others] : fields).map(({ field }) => JSON.stringify(field)).join(', ');
  const problem = found
    ? `Several fields match "${wanted}".`
    : `The open form has no field "${wanted}" that may be set.`;
  throw new Failure('bad_input', `${problem}\nChoose from ${choices.slice(0, 2000)}.`);
}

/** The model is shown labels, so a label outranks another option's value. */
function optionFor({ field, options = [] }: FormField, wanted: unknown): string {
  const text = String(wanted);
  const byValue = options.filter(({ value }) => value === text);
  const [option, ...twins] =
    [
      byValue.filter(({ label }) => label === text),
      options.filter(({ label }) => label === text),
      options.filter(({ label }) => label.trim().toLowerCase() === text.trim().toLowerCase()),
      byValue,
    ].find(({ length }) => length > 0) ?? [];
  if (option && twins.every(({ value }) => value === option.value)) return option.value;
  if (option) {
    const values = [option, ...twins].map(({ value }) => JSON.stringify(value)).join(', ');
    throw new Failure(
      'bad_input',
      `"${field}" has several options "${text}".\nGive a value: ${values.slice(0, 2000)}.`,
    );
  }
  const choices = options.map(({ label, value }) => label || value).join(', ');
  throw new Failure('bad_input', `"${field}" has no option "${text}".\nChoose from ${choices.slice(0, 2000)}.`);
}

/** The model's value in the form that this kind of control holds. */
export function valueFor(field: FormField, given: unknown): FieldValue {
  if (field.type === 'checkbox') {
    if (/^(true|false)$/i.test(String(given))) return /true/i.test(String(given));
    throw new Failure('bad_input', `"${field.field}" takes true or false.`);
  }
  if (field.type === 'select-multiple') return [given ?? []].flat().map((one) => optionFor(field, one));
  if (field.options) return optionFor(field, given);
  const takesLines = /^(code|textarea)$/.test(field.type);
  const isJson = typeof given === 'object' && given !== null;
  const text = isJson ? JSON.stringify(given, null, takesLines ? 2 : 0) : String(given ?? '').replace(/\r\n?/g, '\n');
  if (!takesLines && text.includes('\n')) throw new Failure('bad_input', `"${field.field}" takes one line.`);
  if (field.type === 'number' && Number.isNaN(Number(text)))
    throw new Failure('bad_input', `"${field.field}" takes a number.`);
  return text;
}

/** A value as the person sees it in the control. */
export function shownValue({ options }: FormField, value: FieldValue): string {
  if (typeof value === 'boolean') return value ? 'On' : 'Off';
  return [value]
    .flat()
    .map((one) => options?.find((option) => option.value === one)?.label ?? one)
    .join(', ');
}

/** A value that the control itself once held, as Undo gives it back. */
export function heldValue(field: FormField, given: unknown): FieldValue {
  const value = fieldValueSchema.parse(given);
  if (!isOnOffer(field, value)) throw new Failure('refused', `"${field.field}" no longer has that option.`);
  return value;
}

export function isOnOffer({ options }: FormField, value: FieldValue): boolean {
  return !options || [value].flat().every((one) => options.some((option) => option.value === one));
}
