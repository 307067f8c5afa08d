import type { Connection } from '../domain/effect.ts';
import { Outlet } from '../gate/outlet.ts';
import { savedKeyValues } from '../settings/keys.ts';
import { readSettings } from '../settings/settings.ts';
import { vaultOf } from '../store/writes/vault.ts';

/** A conversation's outlet, which knows every saved key and the credentials of these `holders`. */
export function outletFor(conversationId: string, ...holders: Pick<Connection, 'credentialValues'>[]): Outlet {
  return new Outlet({
    vault: vaultOf(conversationId),
    masksPeople: async () => (await readSettings()).maskPeople,
    credentials: async () =>
      (await Promise.all([savedKeyValues(), ...holders.map((holder) => holder.credentialValues?.() ?? [])])).flat(),
  });
}
