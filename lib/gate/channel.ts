import type { Connection, Effect, Forecast, GateRead, Outcome, TypedSecrets } from '../domain/effect.ts';
import { Failure } from '../domain/failure.ts';
import type { Approvals } from './approvals.ts';
import { withoutSecrets } from './proposals.ts';
import { redact } from './redact.ts';
import { textRedactor } from './redact-text.ts';

/** The way to a run's connections. Whatever comes back through it has been redacted. */
export interface Channel {
  connectionFor(effect: Effect): Connection;
  send(effect: Effect, secrets?: TypedSecrets): Promise<Outcome>;
  read: GateRead;
  forecast(effect: Effect): Promise<Forecast>;
  redactText(text: string): Promise<string>;
}

export function openChannel(connections: readonly Connection[], approvals: Approvals, signal: AbortSignal): Channel {
  function connectionFor({ connectionId }: Effect): Connection {
    const connection = connections.find(({ id }) => id === connectionId);
    if (!connection) throw new Failure('refused', 'This conversation cannot reach that connection.');
    return connection;
  }

  async function knownValues(): Promise<string[]> {
    const credentials = connections.map((connection) => connection.credentialValues?.() ?? []);
    return (await Promise.all([approvals.typedSecrets(), ...credentials])).flat();
  }

  async function send(effect: Effect, secrets?: TypedSecrets): Promise<Outcome> {
    const connection = connectionFor(effect);
    const known = knownValues();
    // Nothing may fail between a write and its result.
    if (effect.access !== 'read') await known;
    const [values, outcome] = await Promise.all([known, connection.send(effect, signal, secrets)]);
    const { location, headers } = outcome;
    const inHeaders = redact({ ...(location && { location }), ...(headers && { headers }) }, { values }) as object;
    return { ...outcome, ...inHeaders, data: redact(outcome.data, { fields: outcome.secretFields, values }) };
  }

  async function read(effect: Effect): Promise<Outcome> {
    if (effect.access !== 'read' || effect.hazard)
      throw new Failure('refused', `${effect.operation} is not a plain read.`);
    return send(effect);
  }

  return {
    connectionFor,
    send,
    read,
    async forecast(effect) {
      const forecast = await connectionFor(effect).preview(effect, read);
      return effect.proposal ? withoutSecrets(forecast, textRedactor({ values: await knownValues() })) : forecast;
    },
    redactText: async (text) => String(redact(text, { values: await knownValues().catch(() => []) })),
  };
}
