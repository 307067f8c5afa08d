import { digest } from '../domain/digest.ts';
import type { Effect, TypedSecrets } from '../domain/effect.ts';
import type { Owner } from '../domain/installation.ts';

export const APPROVAL_MS = 90_000;

/** `storage.session`: it outlives the worker but not the browser, and content scripts cannot reach it. */
export interface SessionArea {
  get(key: string): Promise<Record<string, unknown>>;
  set(items: Record<string, unknown>): Promise<void>;
  remove(key: string): Promise<void>;
}

export interface Ticket {
  cardId: string;
  callId: string;
}

interface State {
  seal: string;
  expiresAt: number;
  secrets?: TypedSecrets;
}

export type Redemption = { secrets: TypedSecrets } | { refused: 'restarted' | 'expired' | 'other_call' };

const keyOf = ({ cardId, callId }: Ticket): string => `approval:${cardId}:${callId}`;
const sealOf = ({ person, installationId, project }: Owner, effect: Effect): Promise<string> =>
  digest([person, installationId, project, effect]);

/** One single-use state for each call on a card, bound to the person, the installation and the exact call. */
export class Approvals {
  readonly #area: SessionArea;
  readonly now: () => number;

  constructor(area: SessionArea, now: () => number) {
    this.#area = area;
    this.now = now;
  }

  async issue(ticket: Ticket, owner: Owner, effect: Effect): Promise<void> {
    const state: State = { seal: await sealOf(owner, effect), expiresAt: this.now() + APPROVAL_MS };
    await this.#area.set({ [keyOf(ticket)]: state });
  }

  /** An answer in time gives the call as long again to leave, and brings the secrets that were typed for it. */
  async grant(ticket: Ticket, secrets: TypedSecrets = {}): Promise<void> {
    const state = await this.#read<State>(keyOf(ticket));
    if (!state || state.expiresAt < this.now()) return;
    await this.#area.set({ [keyOf(ticket)]: { ...state, secrets, expiresAt: this.now() + APPROVAL_MS } });
  }

  /** Uses the state up, whatever the answer. */
  async redeem(ticket: Ticket, owner: Owner, effect: Effect, at: number): Promise<Redemption> {
    const state = await this.#read<State>(keyOf(ticket));
    await this.discard(ticket);
    if (!state) return { refused: 'restarted' };
    if (state.seal !== (await sealOf(owner, effect))) return { refused: 'other_call' };
    return state.expiresAt < at ? { refused: 'expired' } : { secrets: state.secrets ?? {} };
  }

  discard(ticket: Ticket): Promise<void> {
    return this.#area.remove(keyOf(ticket));
  }

  async #read<Value>(key: string): Promise<Value | undefined> {
    return (await this.#area.get(key))[key] as Value | undefined;
  }
}
