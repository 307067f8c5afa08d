import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { phraseOf } from '../words.ts';
import { isEmpty, pathTo } from './fields.ts';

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
export function trimItem(data: JsonObject, wanted: readonly string[]): Trimmed {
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
