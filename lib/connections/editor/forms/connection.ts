import { digest } from '../../../domain/digest.ts';
import {
  type FieldValue,
  type FormCall,
  type FormField,
  REACTIONS,
  type Reaction,
} from '../../../domain/editor-page.ts';
import type { Connection, Effect, Forecast, Outcome } from '../../../domain/effect.ts';
import { Failure } from '../../../domain/failure.ts';
import { z } from '../../../domain/zod.ts';
import { askScript, type CallScript } from '../page-script.ts';
import {
  type Form,
  fieldValueSchema,
  findField,
  heldValue,
  isOnOffer,
  readForm,
  shownValue,
  valueFor,
} from './form.ts';

export const FORM = 'form';
/** The tool that sets a field, which its Undo calls too. */
export const SET_FIELD = 'set_field';
const MAX_LISTED_LENGTH = 2000;
const MAX_LISTED_OPTIONS = 30;

type Setting = Extract<FormCall, { method: 'set' }>;

const setSchema = z.object({ value: fieldValueSchema, reactions: z.array(z.enum(REACTIONS)) });

/** The data of a field that has been set. */
export interface FieldSet {
  reactions: Reaction[];
  /** Only when the form made something else of the value. */
  nowHolds?: string;
}

function describe(field: FormField, whole: boolean): object {
  const { value, options, name } = field;
  const shown = typeof value === 'boolean' ? value : value && shownValue(field, value);
  const isLong = value === undefined || (!whole && String(shown).length > MAX_LISTED_LENGTH);
  const labels = options?.map((option) => option.label || option.value);
  const more = whole ? 0 : (labels?.length ?? 0) - MAX_LISTED_OPTIONS;
  return {
    ...field,
    name: name && name !== field.field ? name : undefined,
    value: isLong ? undefined : shown,
    options: more > 0 ? labels?.slice(0, MAX_LISTED_OPTIONS) : labels,
    note:
      value === undefined
        ? 'Too long to read or set.'
        : isLong || more > 0
          ? 'Read this field alone to see it all.'
          : undefined,
  };
}

function settingFor(form: Form, field: FormField, value: FieldValue): Setting {
  if (field.value === undefined) throw new Failure('refused', `"${field.field}" holds too much to replace.`);
  if (String(value) === String(field.value)) throw new Failure('bad_input', `"${field.field}" holds that already.`);
  return { method: 'set', place: form.place, field: field.field, before: field.value, value };
}

const basisOf = ({ place, field }: Setting, value: unknown): Promise<string> => digest([place, field, value]);

/** Whatever form is open in a run's own tab. The form knows nothing of the copilot. */
export function formConnection(script: CallScript, person: Pick<Connection, 'writeMode' | 'identify'>): Connection {
  const previewed = new WeakMap<Effect, { setting: Setting; field: FormField }>();
  /** What each field held once the form had taken the value in. The outcome has it only redacted. */
  const taken = new WeakMap<Effect, FieldValue>();

  async function preview(effect: Effect): Promise<Forecast> {
    const request = effect.request as { field: string; value: unknown; place?: string };
    const form = await readForm(script);
    if (request.place && request.place !== form.place) throw new Failure('refused', 'That form is no longer open.');
    const field = findField(form, request.field);
    const isUndo = Boolean(request.place);
    const setting = settingFor(form, field, (isUndo ? heldValue : valueFor)(field, request.value));
    const { place, before, value } = setting;
    if (!isUndo && typeof value === 'string') {
      await askScript(script, { method: 'check', field: field.field, value } satisfies FormCall, z.null());
    }
    previewed.set(effect, { setting, field });
    return {
      kind: 'proposal',
      sentence: `Set “${field.field}”`,
      place,
      changes: [{ field: field.field, before: shownValue(field, before), after: shownValue(field, value) }],
      basis: await basisOf(setting, before),
      async check() {
        if (!isOnOffer(field, before)) return { outcome: 'done' };
        const call = JSON.stringify({ field: field.field, value: before, place });
        return {
          outcome: 'done',
          inverse: { tool: SET_FIELD, arguments: call, basis: await basisOf(setting, taken.get(effect)) },
        };
      },
    };
  }

  async function set(effect: Effect): Promise<Outcome> {
    const { setting, field } = previewed.get(effect) ?? {};
    if (!setting || !field) throw new Error('A field is previewed before it is set.');
    const { value: now, reactions } = await askScript(script, setting, setSchema);
    taken.set(effect, now);
    if (String(now) === String(setting.before)) {
      // A page that empties a box once it has sent its text has changed something after all.
      if (reactions.includes('request_sent')) throw new Error('The page sent a request and put its own value back.');
      throw new Failure('refused', 'The form put its own value back.');
    }
    const nowHolds = String(now) === String(setting.value) ? undefined : shownValue(field, now);
    return { status: 'done', data: { reactions, nowHolds } satisfies FieldSet };
  }

  async function read({ field }: { field?: string }): Promise<Outcome> {
    const form = await readForm(script);
    const fields = field ? [describe(findField(form, field), true)] : form.fields.map((one) => describe(one, false));
    return { status: 'done', data: fields };
  }

  return {
    id: FORM,
    previewsOnPage: true,
    ...person,
    preview,
    send: (effect) => (effect.access === 'read' ? read(effect.request as { field?: string }) : set(effect)),
  };
}
