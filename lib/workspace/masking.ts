import { phraseOf } from '../catalog/words.ts';
import { isJsonObject } from '../domain/json.ts';
import type { People } from '../domain/stand-ins.ts';
import { StandIns } from '../gate/outlet.ts';

const ROLE =
  '(user|author|assignee|owner|creator|reporter|reviewer|approver|committer|sender|recipient|requester|actor|member|customer|employee|person|people|contact|manager)s?';
const NAME =
  '((first|last|middle|full|given|family|display|nick|real) ?name|surname|username|login|e ?mails?( address)?)';
const HANDED = '(assigned|reassigned|delegated|escalated|reported|addressed|billed|sold|paid|issued|granted|awarded)';
const PERSON_FIELD = new RegExp(`(^| )(${NAME}|${ROLE}( name)?|\\w+ed by|${HANDED} to)$`);
/** Names of the same form that hold a time, a place or a thing. */
const NO_PERSON = /(^| )(last login|(dag|task|flow|job|run|workflow) display name|(caused|sorted|ordered|grouped) by)$/;
const OWN_NAME = /^(user ?name|e ?mail( address)?|login|(first|last|given|family) ?name)$/;
/** Inside a person's record: what else tells who they are. Ids and flags stay. */
const TELLING = /\b(name|display|handle|phone|address|location|url|website|avatar)\b/;
const MASKED = /person-[\da-f]{12}(?:@masked\.invalid)?/g;
/** A repository's full name, or an id or a count in a field that is named for a role. */
const NO_NAME = /^([\w.-]+\/[\w.-]+|[\da-f-]{32,36}|\d+([.,]\d+)?|\[redacted\]|\s*)$/i;

export type Mask = <Data>(data: Data) => Promise<Data>;

function replacePeople(data: unknown, standIns: StandIns): unknown {
  const phrases = new Map<string, string>();
  const phrase = (key: string): string => phrases.get(key) ?? phrases.set(key, phraseOf(key)).get(key) ?? '';
  const inText = (text: string): string => standIns.maskEmails(text);

  function walk(value: unknown, isPerson: boolean): unknown {
    if (typeof value === 'string') {
      const masked = inText(value);
      if (!isPerson || NO_NAME.test(value)) return masked;
      return /^[\s,;]*$/.test(masked.replace(MASKED, '')) ? masked.trim() : standIns.of(value);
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

/** Masks the fields that name a person, and every email address. `keep` gets the real values, for the person's eyes. */
export function createMask(secret: string | undefined, keep?: (people: People) => unknown): Mask {
  if (secret === undefined) return async (data) => data;
  const standIns = new StandIns(secret);
  return async <Data>(data: Data) => {
    const masked = replacePeople(data, standIns) as Data;
    const people = standIns.takeMet();
    if (people) await keep?.(people);
    return masked;
  };
}
