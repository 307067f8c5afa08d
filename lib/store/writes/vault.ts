import type { Fingerprint, Vault } from '../../domain/secrets.ts';
import { type People, standInsIn } from '../../domain/stand-ins.ts';
import { database } from '../database.ts';
import { readPeople } from '../reads.ts';
import { pseudonymSecret } from './files.ts';

const FINGERPRINTS = 'typed-secrets';
const { keys, people, conversations } = database;

async function readFingerprints(): Promise<Fingerprint[]> {
  return ((await keys.get(FINGERPRINTS))?.value as Fingerprint[] | undefined) ?? [];
}

export function vaultOf(conversationId: string): Vault {
  return {
    readKey: pseudonymSecret,
    readFingerprints,
    addFingerprints: (added) =>
      database.transaction('rw', keys, async () => {
        const others = (await readFingerprints()).filter(({ hash }) => !added.some((one) => one.hash === hash));
        await keys.put({ id: FINGERPRINTS, origin: '', value: [...others, ...added] });
      }),
    readPeople: (source) => readPeople(conversationId, source),
    addPeople: (met, source) =>
      database.transaction('rw', [people, conversations], async () => {
        // A step may end just after a sign-out, and must leave nothing behind.
        if (!(await conversations.get(conversationId))) return;
        const known = await readPeople(conversationId, source);
        const fresh = Object.entries(met).filter(([standIn]) => !(standIn in known));
        if (fresh.length > 0) await people.add({ conversationId, source, people: Object.fromEntries(fresh) });
      }),
  };
}

/** Text that is quoted from other conversations keeps its stand-ins, and the person must still see whom they stand for. */
export async function carryPeople(quoted: unknown, from: readonly string[], conversationId: string): Promise<void> {
  const named = new Set(standInsIn(quoted));
  if (named.size === 0) return;
  const known: People = Object.assign({}, ...(await Promise.all(from.map((id) => readPeople(id)))));
  for (const standIn of named) for (const inner of standInsIn(known[standIn])) named.add(inner);
  const people = Object.entries(known).filter(([standIn]) => named.has(standIn));
  await vaultOf(conversationId).addPeople(Object.fromEntries(people));
}
