import { browser } from 'wxt/browser';
import type { CallArguments } from '../../../catalog/operation.ts';
import { phraseOf } from '../../../catalog/words.ts';
import { digest } from '../../../domain/digest.ts';
import type { Outcome } from '../../../domain/effect.ts';
import { Failure } from '../../../domain/failure.ts';
import { entriesIn } from '../../../domain/json.ts';
import { HELD, isSecretName } from '../../../domain/secrets.ts';
import type { Catalog, Operation, Parameter } from '../../../openapi/operation.ts';
import type { ConsoleSession } from '../session.ts';

// Some consoles address a thing, or a page, by a token. The model gets a mark for it and code puts the value back.

interface Held {
  salt: string;
  /** Oldest first. */
  values: { mark: string; field: string; value: string }[];
}

const MAX_HELD = 1000;
const MAX_VALUE_LENGTH = 1000;
const PAGES = /\b(pag(e|ing|ination)|cursor|next|continu\w+|marker|scroll)\b/;
const fieldsByCatalog = new WeakMap<Catalog, Set<string>>();

const slotOf = ({ installation }: ConsoleSession): string => `held-values:${installation.id}`;

const takesHeld = ({ name, in: place }: Parameter): boolean =>
  isSecretName(name) && (place === 'path' || (place === 'query' && PAGES.test(phraseOf(name))));

function heldFields(catalog: Catalog): Set<string> {
  const known = fieldsByCatalog.get(catalog);
  if (known) return known;
  const callable = catalog.operations.filter(({ access }) => access !== 'hidden');
  const fields = new Set(callable.flatMap(({ parameters }) => parameters.filter(takesHeld).map(({ name }) => name)));
  fieldsByCatalog.set(catalog, fields);
  return fields;
}

async function readHeld(session: ConsoleSession): Promise<Held> {
  const slot = slotOf(session);
  return ((await browser.storage.session.get(slot))[slot] as Held) ?? { salt: crypto.randomUUID(), values: [] };
}

/** Puts a mark in place of each secret in `data` that a path or paging parameter of the same name could take. */
export async function holdValues(session: ConsoleSession, data: unknown): Promise<void> {
  const fields = heldFields(session.catalog);
  if (fields.size === 0) return;
  const found = [...entriesIn(data)]
    .filter(({ name, value }) => fields.has(name) && typeof value === 'string' && value !== '')
    .filter(({ value }) => String(value).length <= MAX_VALUE_LENGTH)
    .slice(0, MAX_HELD);
  if (found.length === 0) return;
  // Reads run side by side, and none may lose what another holds.
  await navigator.locks.request(slotOf(session), async () => {
    const { salt, values } = await readHeld(session);
    const byMark = new Map(values.map((held) => [held.mark, held]));
    for (const { name: field, value, holder } of found) {
      const hash = await digest([salt, field, value]);
      const mark = `[redacted-${hash
        .replace(/[^a-z]/gi, '')
        .slice(0, 10)
        .toLowerCase()}]`;
      byMark.delete(mark);
      byMark.set(mark, { mark, field, value: String(value) });
      holder[field] = mark;
    }
    await browser.storage.session.set({ [slotOf(session)]: { salt, values: [...byMark.values()].slice(-MAX_HELD) } });
  });
}

/** Refuses a mark anywhere but as the whole value of a parameter that can take one. */
export function refuseStrayMarks(operation: Operation, call: CallArguments): void {
  const takers = operation.parameters.filter(takesHeld);
  for (const { field, value } of entriesIn(call)) {
    const mark = typeof value === 'string' && HELD.exec(value)?.[0];
    if (!mark || (mark === value && takers.some((one) => field === `parameters.${one.in}.${one.name}`))) continue;
    const rule = 'It can only be given as the path or paging parameter with the name of the field that it came from';
    throw new Failure('refused', `${field} holds a redacted value. ${rule}. Nothing was sent.`);
  }
}

export interface Restored {
  call: CallArguments;
  /** Takes the values out again wherever the console repeats them, as an error may. */
  conceal(outcome: Outcome): Outcome;
}

/** The call with the value behind each of its marks. */
export async function restoreValues(session: ConsoleSession, given: CallArguments): Promise<Restored> {
  if (!HELD.test(JSON.stringify(given.parameters ?? {}))) return { call: given, conceal: (outcome) => outcome };
  const { values } = await readHeld(session);
  const call = structuredClone(given);
  const used: Held['values'] = [];
  for (const { name, value, holder } of entriesIn(call.parameters)) {
    if (typeof value !== 'string' || !HELD.test(value)) continue;
    const held = values.find(({ mark, field }) => mark === value && field === name);
    if (!held)
      throw new Failure('bad_input', `No ${name} is held for ${value}. Read it again, and give what that shows.`);
    holder[name] = held.value;
    used.push(held);
  }
  const spellings = used.flatMap(({ mark, value }) =>
    [value, encodeURIComponent(value)].map((text) => ({ mark, text })),
  );
  return {
    call,
    conceal(outcome) {
      for (const { name, value, holder } of entriesIn(outcome)) {
        if (typeof value !== 'string' || ((holder as object) === outcome && name === 'status')) continue;
        holder[name] = spellings.reduce((clean, { mark, text }) => clean.replaceAll(text, mark), value);
      }
      return outcome;
    },
  };
}
