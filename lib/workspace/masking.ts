import { phraseOf } from '../catalog/words.ts';
import { isJsonObject } from '../domain/json.ts';

const ROLE =
  '(user|author|assignee|owner|creator|reporter|reviewer|approver|committer|sender|recipient|requester|actor|member|customer|employee|person|people|contact|manager)s?';
const NAME =
  '((first|last|middle|full|given|family|display|nick|real) ?name|surname|username|login|e ?mails?( address)?)';
const PERSON_FIELD = new RegExp(`(^| )(${NAME}|${ROLE}( name)?|\\w+ed (by|to))$`);
/** Names of the same form that hold a time, a place or a thing. */
const NO_PERSON =
  /(^| )(last login|(dag|task|flow|job|run|workflow) display name|(deployed|moved|changed) to|(caused|sorted|ordered|grouped) by)$/;
const OWN_NAME = /^(user ?name|e ?mail( address)?|login|(first|last|given|family) ?name)$/;
/** Inside a person's record: what else tells who they are. Ids and flags stay. */
const TELLING = /\b(name|display|handle|phone|address|location|url|website|avatar)\b/;
const EMAIL =
  /(?<![\p{L}\p{N}._%+-])[\p{L}\p{N}._%+-]{1,64}@[\p{L}\p{N}-]{1,63}(?:\.[\p{L}\p{N}-]{1,63}){0,8}\.\p{L}{2,24}/gu;
/** A repository's full name, or an id or a count in a field that is named for a role. */
const NO_NAME = /^([\w.-]+\/[\w.-]+|[\da-f-]{32,36}|\d+([.,]\d+)?|\[redacted\]|\s*)$/i;
const PSEUDONYM_BYTES = 6;

export type Mask = <Data>(data: Data) => Promise<Data>;

function replacePeople(data: unknown, pseudonym: (value: string) => string): unknown {
  const phrases = new Map<string, string>();
  const phrase = (key: string): string => phrases.get(key) ?? phrases.set(key, phraseOf(key)).get(key) ?? '';
  const inText = (text: string): string =>
    text.includes('@') ? text.replace(EMAIL, (address) => `${pseudonym(address)}@masked.invalid`) : text;

  function walk(value: unknown, isPerson: boolean): unknown {
    if (typeof value === 'string') {
      if (!isPerson || NO_NAME.test(value)) return inText(value);
      const isAddresses = value.includes('@') && /^[\s,;]*$/.test(value.replace(EMAIL, ''));
      return isAddresses ? inText(value.trim()) : pseudonym(value);
    }
    if (Array.isArray(value)) return value.map((item) => walk(item, isPerson));
    if (!isJsonObject(value)) return value;
    const isRecordOfPerson = isPerson || Object.keys(value).some((key) => OWN_NAME.test(phrase(key)));
    const entries = Object.entries(value).map(([key, inner]) => {
      const name = phrase(key);
      const tells = isPerson ? TELLING.test(name) : isRecordOfPerson && /^(name|phone( number)?)$/.test(name);
      return [inText(key), walk(inner, tells || (PERSON_FIELD.test(name) && !NO_PERSON.test(name)))];
    });
    return Object.fromEntries(entries);
  }
  return walk(data, false);
}

/** The same person gets the same pseudonym in every field and file, in whatever case they are spelt. */
export function createMask(secret: string | undefined): Mask {
  if (secret === undefined) return async (data) => data;
  const bytesOf = (text: string) => new TextEncoder().encode(text);
  const key = crypto.subtle.importKey('raw', bytesOf(secret), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  const known = new Map<string, string>();

  async function learn(value: string): Promise<void> {
    const spelling = value.trim().replace(/\s+/g, ' ').normalize().toLowerCase();
    const digest = await crypto.subtle.sign('HMAC', await key, bytesOf(spelling));
    const digits = [...new Uint8Array(digest, 0, PSEUDONYM_BYTES)].map((byte) => byte.toString(16).padStart(2, '0'));
    known.set(value, `person-${digits.join('')}`);
  }

  // Signing is asynchronous, so a first pass only finds the people who are new.
  return async <Data>(data: Data) => {
    const unknown = new Set<string>();
    const pass = () =>
      replacePeople(data, (value) => {
        if (!known.has(value)) unknown.add(value);
        return known.get(value) ?? '';
      }) as Data;
    const masked = pass();
    if (unknown.size === 0) return masked;
    for (const value of unknown) await learn(value);
    return pass();
  };
}
