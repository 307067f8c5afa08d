import type { Connection, Effect, Inverse } from '../../domain/effect.ts';
import { Failure, needsSignIn, toProblem } from '../../domain/failure.ts';
import type { Identity, Installation } from '../../domain/installation.ts';
import type { ConsoleLink } from '../../domain/integration.ts';
import type { Page } from '../../domain/page-messages.ts';
import { readSettings } from '../../settings/settings.ts';
import type { Reach } from '../console/calls/boundaries.ts';

export interface Visitor extends Reach {
  page: Page;
  identity: Identity;
}

/** Another console, under its own profile, write mode and credentials. */
export interface PeerConnection extends Connection {
  kind: 'console';
  /** What stands before a route in an operation id. */
  handle: string;
  name: string;
  /** Asks afresh who is signed in there. */
  enter(): Promise<Visitor>;
}

export interface OpenedConsole {
  connection: Connection;
  place: Omit<Visitor, 'identity'>;
}

interface Peer {
  link: ConsoleLink;
  installation: Installation;
  handle: string;
  /** Throws once the copilot is off there. */
  requireOn(): Promise<unknown>;
  open(): Promise<OpenedConsole>;
  /** Who is signed in to the conversation's own console. */
  identify: Connection['identify'];
}

/** Makes an approval hold only for the account that the card named. */
export function onBehalfOf({ person }: Identity, effect: Effect): Effect {
  return { ...effect, request: { ...(effect.request as object), person } };
}

/** Without this, an Edit or an Undo would go to the conversation's own console. */
function addressedTo(handle: string, call: string): string {
  return call.replace(/("operationId":\s*")/, `$1${handle}:`);
}

export function peerConnection({ link, installation, handle, requireOn, open, identify }: Peer): PeerConnection {
  const { id, name, colour } = installation;
  const project = link.project ?? '';
  let opening: Promise<OpenedConsole> | undefined;

  /** A lapsed sign-in there fails the step. Only one on the conversation's own console pauses the run. */
  async function there<Value>(
    work: (inner: Connection, place: Omit<Visitor, 'identity'>) => Promise<Value>,
  ): Promise<Value> {
    const [{ connectedConsoles }] = await Promise.all([readSettings(), requireOn()]);
    if (!connectedConsoles.some(({ from, to }) => from === link.from && to === id)) {
      throw new Failure('refused', `${name} is no longer connected.`);
    }
    opening ??= open().catch((error) => {
      opening = undefined;
      throw error;
    });
    try {
      const { connection, place } = await opening;
      return await work(connection, place);
    } catch (error) {
      if (needsSignIn(toProblem(error))) throw new Failure('refused', `${toProblem(error).message} Tell the person.`);
      throw error;
    }
  }

  return {
    kind: 'console',
    side: 'peer',
    id,
    handle,
    name,
    identify,
    enter: () =>
      there(async (inner, place) => {
        if (place.session.profile?.project && !project) {
          throw new Failure('refused', `${name} has projects. Name one for it under Settings › Integrations.`);
        }
        return { ...place, identity: await inner.identify() };
      }),
    writeMode: () => there((inner) => inner.writeMode()),
    // A console that this run has not entered has been sent nothing, so it can have repeated nothing.
    credentialValues: async () => (await opening?.catch(() => undefined))?.place.session.credentialValues() ?? [],
    send: (effect, signal, secrets) => there((inner) => inner.send(effect, signal, secrets)),
    async preview(effect, read) {
      const forecast = await there((inner) => inner.preview(effect, read));
      const { person } = effect.request as Identity;
      const where = [
        `On ${name} (${new URL(id).host})`,
        project && `in project ${project}`,
        person !== 'local' && `as ${person}`,
      ];
      return {
        ...forecast,
        elsewhere: { name, colour },
        consequences: [`${where.filter(Boolean).join(', ')}.`, ...(forecast.consequences ?? [])],
        arguments: forecast.arguments && addressedTo(handle, forecast.arguments),
      };
    },
    async readBack(effect, evidence, read) {
      const found = (await there(async (inner) => inner.readBack?.(effect, evidence, read))) ?? { outcome: 'sent' };
      const readdress = (one: Inverse): Inverse => ({ ...one, arguments: addressedTo(handle, one.arguments) });
      const { inverse } = found;
      return { ...found, inverse: Array.isArray(inverse) ? inverse.map(readdress) : inverse && readdress(inverse) };
    },
  };
}
