import type { Connection } from '../domain/effect.ts';
import { Outlet } from '../gate/outlet.ts';
import { savedKeyValues } from '../settings/keys.ts';
import { readSettings } from '../settings/settings.ts';
import { vaultOf } from '../store/writes/vault.ts';

type Holder = Pick<Connection, 'credentialValues'>;

function openOutlet(conversationId: string, holders: Holder[], masksPeople: () => Promise<boolean>): Outlet {
  return new Outlet({
    vault: vaultOf(conversationId),
    masksPeople,
    credentials: async () =>
      (await Promise.all([savedKeyValues(), ...holders.map((holder) => holder.credentialValues?.() ?? [])])).flat(),
  });
}

/** A conversation's outlet, which knows every saved key and the credentials of these `holders`. */
export function outletFor(conversationId: string, ...holders: Holder[]): Outlet {
  return openOutlet(conversationId, holders, async () => (await readSettings()).maskPeople);
}

/** For what only the person sees, outside any conversation. It redacts secrets, and leaves people as they are. */
export function outletToPerson(...holders: Holder[]): Outlet {
  return openOutlet('', holders, async () => false);
}
