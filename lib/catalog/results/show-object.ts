import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { estimateTokens, fitsTokens } from '../../domain/tokens.ts';
import { phraseOf } from '../words.ts';
import { isEmpty, listNames, pathTo, saysNothing, usefulness, valueAt } from './fields.ts';
import { shrink } from './shrink.ts';

export interface Trimmed {
  item: JsonObject;
  /** The JMESPath of each embedded thing that is down to its name. */
  named: string[];
  /** The names of the addresses that were left out. */
  addresses: string[];
}

const ADDRESS = /(^| )(urls?|uri|href|links?|self)$/;
/** Where a person would open the thing, best first. */
const OWN_ADDRESSES = ['html_url', 'web_url', 'display_url', 'url', 'self', 'href'];
const IDENTITY = /^(id|uu?id|pk|key|number|login|slug|title|state|status|((display|full|user) ?)?name|display)$/;
const PERSON = /^(login|user ?name|email( address)?)$/;
const MIN_ADDRESSES = 3;
const MIN_EMBEDDED_FIELDS = 6;
const MAX_DEPTH = 6;

const originOf = (value: unknown): string | undefined =>
  typeof value === 'string' ? /^https?:\/\/[^/]+/.exec(value)?.[0] : undefined;
const ownAddress = (thing: JsonObject): string | undefined => OWN_ADDRESSES.find((key) => originOf(thing[key]));
const hasField = (thing: JsonObject, pattern: RegExp): boolean =>
  Object.keys(thing).some((key) => pattern.test(phraseOf(key)));

/** A person, or a thing with an address of its own: it can be read by itself, so here its name will do. */
function asName(thing: JsonObject): JsonObject | undefined {
  const fields = Object.entries(thing).filter(([, value]) => !isEmpty(value));
  if (fields.length < MIN_EMBEDDED_FIELDS || !hasField(thing, /^(id|uu?id|pk|account id)$/)) return undefined;
  const isPerson = hasField(thing, PERSON) && hasField(thing, /avatar|^(full|first|last|display) name$/);
  if (!isPerson && !ownAddress(thing)) return undefined;
  const kept = fields.filter(([key, value]) => typeof value !== 'object' && IDENTITY.test(phraseOf(key)));
  const distinct = kept.filter(([, value], index) => kept.findIndex(([, other]) => other === value) === index);
  return distinct.length > 1 ? Object.fromEntries(distinct) : undefined;
}

/** One thing without what a list's row would not show either: links back into the console, and whole embedded things. */
function trimItem(data: JsonObject, wanted: readonly string[]): Trimmed {
  const own = ownAddress(data);
  const home = own && originOf(data[own]);
  const named: string[] = [];
  const addresses: string[] = [];
  function trim(dropsAddresses: boolean): JsonObject {
    named.length = addresses.length = 0;
    /** `isHeld` says that a thing with an identity encloses the value. In a mere wrapper, it is the thing itself. */
    function visit(value: unknown, path: string, isHeld: boolean, depth: number): unknown {
      if (depth > MAX_DEPTH || wanted.includes(path)) return value;
      if (Array.isArray(value)) {
        // What a thing lists is its content, such as a pipeline's jobs, unless it is a list of people.
        const isPerson = (one: unknown): boolean => isJsonObject(one) && hasField(one, PERSON);
        return value.map((one) => visit(one, `${path}[]`, isHeld && isPerson(one), depth + 1));
      }
      if (!isJsonObject(value)) return value;
      const name = isHeld && !wanted.some((field) => field.startsWith(`${path}.`)) && asName(value);
      if (name) {
        named.push(path);
        return name;
      }
      const holds = isHeld || hasField(value, IDENTITY);
      const entries = Object.entries(value).flatMap(([key, field]) => {
        const [at, origin] = [pathTo(path, key), originOf(field)];
        const isLink = origin && ((origin === home && ADDRESS.test(phraseOf(key))) || /avatar/i.test(key));
        if (!dropsAddresses || !isLink || at === own || wanted.includes(at)) {
          return [[key, visit(field, at, holds, depth + 1)]];
        }
        addresses.push(at);
        return [];
      });
      return Object.fromEntries(entries);
    }
    return visit(data, '', false, 0) as JsonObject;
  }
  const lean = trim(true);
  // Naming a few addresses costs about as much as showing them.
  const item = addresses.length === 0 || addresses.length >= MIN_ADDRESSES ? lean : trim(false);
  return { item, named: [...new Set(named)], addresses: [...new Set(addresses)] };
}

export interface View {
  budget: number;
  /** The profile's useful fields. */
  fields?: readonly string[];
  /** The model chose these fields, so their order and their nulls are the answer. */
  isSelected?: boolean;
}

/** Fields that a profile does not name come along only while the whole stays this small. */
export const LEAN_TOKENS = 400;
const MAX_RANKED_KEYS = 500;

function usefulFirst(data: JsonObject, fields: readonly string[]): { shown: JsonObject; omitted: string[] } {
  if (Object.keys(data).length > MAX_RANKED_KEYS) return { shown: data, omitted: [] };
  const named = fields
    .map((field) => [field, valueAt(data, field)] as const)
    .filter(([field, value]) => !saysNothing(field, value));
  const others = Object.entries(data)
    .filter(([key, value]) => !fields.includes(key) && !saysNothing(key, value))
    .sort(([a], [b]) => usefulness(a) - usefulness(b));
  if (named.length === 0) return { shown: Object.fromEntries(others), omitted: [] };

  const omitted: string[] = [];
  let room = LEAN_TOKENS - estimateTokens(shrink(named, LEAN_TOKENS * 2).json);
  for (const entry of others) {
    const { json, cut } = shrink(entry, LEAN_TOKENS);
    const isPartlyShown = fields.some((field) => field.startsWith(`${entry[0]}.`));
    if (!isPartlyShown && cut.length === 0 && fitsTokens(json, room)) {
      named.push(entry);
      room -= estimateTokens(json);
    } else omitted.push(entry[0]);
  }
  return { shown: Object.fromEntries(named), omitted };
}

/** One thing as a line of JSON, then what was left out of it. */
export function showObject(data: JsonObject, { budget, fields = [], isSelected }: View): string {
  const { item, named, addresses } = isSelected ? { item: data, named: [], addresses: [] } : trimItem(data, fields);
  const { shown, omitted } = isSelected ? { shown: data, omitted: [] } : usefulFirst(item, fields);
  const isShown = (path: string): boolean => !omitted.includes(path.replace(/[.[].*/, ''));
  const [byName, leftOut] = [named.filter(isShown), [...omitted, ...addresses.filter(isShown)]];
  const hasOnlyEmptyFields = isEmpty(shown);
  const { json, cut } = shrink(hasOnlyEmptyFields ? data : shown, budget, isSelected || hasOnlyEmptyFields);
  const notes = [
    cut.length > 0 && `Shortened: ${listNames(cut, 6)}.`,
    byName.length > 0 && `Only named: ${listNames(byName, 8)}.`,
    leftOut.length > 0 && `Left out: ${listNames(leftOut)}.`,
  ].filter(Boolean);
  return notes.length > 0 ? `${json}\n[${notes.join(' ')} Get any with select.]` : json;
}
