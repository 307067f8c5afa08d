import {
  type Connection,
  type Effect,
  type Evidence,
  type Finding,
  type Forecast,
  type GateRead,
  type Outcome,
  type Preview,
  type TypedSecrets,
  withinDepth,
} from '../domain/effect.ts';
import { Failure } from '../domain/failure.ts';
import type { OpenCall } from '../domain/journal.ts';
import { slotsIn } from '../domain/secret-slots.ts';
import { standInsIn } from '../domain/stand-ins.ts';
import type { Outlet } from './outlet.ts';
import { redact } from './redact.ts';
import { textRedactor } from './redact-text.ts';

/** A proposal is not asked about twice: the person has moved on from what the card showed, and the model must catch up. */
export function refuseStale({ asked }: OpenCall, now: Preview): void {
  const shown = asked?.decision?.kind === 'approve' ? asked.item.preview : undefined;
  if (shown?.kind !== 'proposal' || now.kind !== 'proposal') return;
  if (shown.place !== now.place)
    throw new Failure('refused', 'What this was for is no longer open. Nothing was changed.');
  if (shown.basis !== now.basis)
    throw new Failure('refused', 'This part has been edited since, so nothing was overwritten.');
}

/** What a proposal replaces comes from the page. Where that held a secret, Undo would have to store it, so there is none. */
function withoutSecrets(forecast: Forecast, redactText: (text: string) => string): Forecast {
  const changes = (forecast.changes ?? []).map((change) => ({
    ...change,
    before: change.before && redactText(change.before),
  }));
  const isClean = JSON.stringify(changes) === JSON.stringify(forecast.changes ?? []);
  const { check } = forecast;
  return isClean
    ? forecast
    : {
        ...forecast,
        changes,
        check: check && (async (outcome) => ({ ...(await check(outcome)), inverse: undefined })),
      };
}

/** The way to a run's connections. Whatever goes through it, in either direction, passes the outlet. */
export interface Channel {
  connectionFor(effect: Effect): Connection;
  /** `secrets` comes with every call that the person approved, and with no other. */
  send(effect: Effect, secrets?: TypedSecrets): Promise<Outcome>;
  read: GateRead;
  forecast(effect: Effect): Promise<Forecast>;
  readBack(effect: Effect, evidence: Evidence): Promise<Finding>;
  redactText(text: string): Promise<string>;
}

interface Ends {
  connections: readonly Connection[];
  outlet: Outlet;
  owner: { installationId: string };
}

export function openChannel({ connections, outlet, owner }: Ends, signal: AbortSignal): Channel {
  const home = URL.parse(owner.installationId)?.origin;
  /** An editor or a form applies only the very effect that it previewed. */
  const previewed = new WeakMap<Effect, Effect>();

  function connectionFor({ connectionId }: Effect): Connection {
    const connection = connections.find(({ id }) => id === connectionId);
    if (!connection) throw new Failure('refused', 'This conversation cannot reach that connection.');
    return connection;
  }

  /** The request as its connection may have it. */
  async function outgoing(effect: Effect, isApproved: boolean): Promise<Effect> {
    const { id, side } = connectionFor(effect);
    const request = side ? effect.request : await outlet.seal(effect.request);
    if (side === 'own' || isApproved) return { ...effect, request: await outlet.reveal(request, { home }) };
    return { ...effect, request: side === 'peer' ? await outlet.reveal(request, { source: id }) : request };
  }

  /** `cause` is the write that a read is made for. */
  async function send(effect: Effect, secrets?: TypedSecrets, cause?: Effect): Promise<Outcome> {
    const connection = connectionFor(effect);
    const typed = Object.values(secrets ?? {}).filter(Boolean);
    if (typed.length === 0 && slotsIn(effect.request).length > 0) {
      throw new Failure('refused', 'This call has no place for a secret.');
    }
    await outlet.remember(typed);
    const sent = previewed.get(effect) ?? (await outgoing(effect, secrets !== undefined));
    const conceal = await outlet.concealer([effect.request, cause?.request]);
    const knowing = outlet.known();
    // Nothing may fail between a write and its result.
    if (effect.access !== 'read') await knowing;
    const [known, answer] = await Promise.all([knowing, connection.send(sent, signal, secrets)]);
    const outcome = withinDepth(answer, effect.access);
    const values = [...(known.values ?? []), ...typed];
    const admit = <Data>(data: Data, fields?: readonly string[]): Promise<Data> =>
      outlet.admit(conceal(data), { ...known, values, fields }, connection.id);
    const { location, headers, data, secretFields } = outcome;
    const inHeaders = await admit({ ...(location && { location }), ...(headers && { headers }) });
    return { ...outcome, ...inHeaders, data: await admit(data, secretFields) };
  }

  async function forecast(effect: Effect): Promise<Forecast> {
    const connection = connectionFor(effect);
    const isWrite = effect.access !== 'read';
    if (isWrite && (await outlet.cannotReveal(effect.request, home))) {
      const rule = 'A stand-in cannot go into an address, and has to be one that this conversation has shown';
      throw new Failure('refused', `${rule}. Nothing was sent.`);
    }
    if (connection.previewsOnPage) {
      const [real, known] = await Promise.all([outgoing(effect, false), outlet.known()]);
      previewed.set(effect, real);
      return withoutSecrets(await connection.preview(real, read), textRedactor(known));
    }
    const found = await connection.preview(effect, (one) => read(one, effect));
    const hasPeople = isWrite && connection.side !== 'own' && standInsIn(await outlet.seal(effect.request)).length > 0;
    const mustAsk = hasPeople && found.ruling?.access !== 'hidden';
    return mustAsk ? { ...found, ruling: { access: 'confirm', routine: false } } : found;
  }

  async function read(effect: Effect, cause?: Effect): Promise<Outcome> {
    if (effect.access !== 'read' || effect.kind === 'hazard')
      throw new Failure('refused', `${effect.operation} is not a plain read.`);
    return send(effect, undefined, cause);
  }

  return {
    connectionFor,
    send,
    read: (effect) => read(effect),
    forecast,
    async readBack(effect, evidence) {
      // What was asked is compared with results, so it needs the same stand-ins.
      const asked = await outlet.mask({ effect, evidence });
      const found = await connectionFor(effect).readBack?.(asked.effect, asked.evidence, (one) => read(one, effect));
      return found ?? { outcome: 'sent' };
    },
    redactText: (text) => outlet.admit(text).catch(() => String(redact(text))),
  };
}
