import { parseExactJson } from '../../catalog/arguments/exact-json.ts';
import type { Call, Operations } from '../../catalog/operation.ts';
import type { Connection, Inverse } from '../../domain/effect.ts';
import { Failure, needsSignIn, toProblem } from '../../domain/failure.ts';
import type { Identity, Installation } from '../../domain/installation.ts';
import type { ConsoleLink } from '../../domain/integration.ts';
import { objectAt } from '../../domain/json.ts';
import type { Page } from '../../domain/page-messages.ts';
import type { ToolResult } from '../../domain/tool.ts';
import { listInstallations } from '../../settings/installations.ts';
import { readSettings } from '../../settings/settings.ts';
import { guardDrafts } from '../editor/guard-drafts.ts';
import type { ConnectionKind, Integration, OpenConsole, Surroundings } from '../integrations.ts';

interface Visit {
  session: OpenConsole;
  page: Page;
  inner: Connection;
}

/** Links would move the tab beside the panel, which shows another console. */
function labelled(name: string, { links: _, ...result }: ToolResult): ToolResult {
  return { ...result, title: `${name}: ${result.title}` };
}

/** The person in the request makes an approval hold only for the account that the card named. */
function onBehalfOf(name: string, person: string, call: Call): Call {
  const { effect } = call;
  return {
    ...call,
    effect: { ...effect, request: { ...(effect.request as object), person } },
    title: `${name}: ${call.title}`,
    with: (other) => onBehalfOf(name, person, call.with(other)),
    counter() {
      const counter = call.counter?.();
      return counter && onBehalfOf(name, person, counter);
    },
    present: (outcome) => labelled(name, call.present(outcome)),
  };
}

/** Without this, an Edit or an Undo would go to the conversation's own console. */
function addressedTo(handle: string, call: string, indent?: number): string {
  const given = objectAt(parseExactJson(call));
  return JSON.stringify({ ...given, operationId: `${handle}:${given.operationId}` }, null, indent);
}

/** Another console, under its own profile, write mode and credentials. */
function peerConnection(link: ConsoleLink, installation: Installation, surroundings: Surroundings): Integration {
  const { home, handleFor, openOther, requireOn, openEditors } = surroundings;
  const { id, name, colour } = installation;
  const handle = handleFor(name);
  const project = link.project ?? '';
  let opening: Promise<Visit> | undefined;

  async function open(): Promise<Visit> {
    const { session, page } = await openOther(id);
    const inner = guardDrafts(session.connect({ project, page }), () => openEditors(session.installation));
    return { session, page, inner };
  }

  /** A lapsed sign-in there fails the step. Only one on the conversation's own console pauses the run. */
  async function there<Value>(work: (inner: Connection, visit: Visit) => Promise<Value>): Promise<Value> {
    const [{ connectedConsoles }] = await Promise.all([readSettings(), requireOn(id)]);
    if (!connectedConsoles.some(({ from, to }) => from === link.from && to === id)) {
      throw new Failure('refused', `${name} is no longer connected.`);
    }
    opening ??= open().catch((error) => {
      opening = undefined;
      throw error;
    });
    try {
      const visit = await opening;
      return await work(visit.inner, visit);
    } catch (error) {
      if (needsSignIn(toProblem(error))) throw new Failure('refused', `${toProblem(error).message} Tell the person.`);
      throw error;
    }
  }

  /** Asks afresh who is signed in there, since the role decides what is offered. */
  const enter = (): Promise<{ operations: Operations; person: string; isReadOnly: boolean }> =>
    there(async (_, { session, page }) => {
      if (session.profile?.project && !project) {
        throw new Failure('refused', `${name} has projects. Name one for it under Settings › Integrations.`);
      }
      const { person, role } = await session.identify();
      const isReadOnly = session.installation.writeMode === 'read_only';
      return { operations: session.connect({ project, role, page }), person, isReadOnly };
    });

  return {
    side: 'peer',
    id,
    address: id,
    handle,
    name,
    identify: () => home.identify(),
    async search(request, signal) {
      // Hints name routes without the handle, which would lead to the conversation's own console.
      const { operations } = await (await enter()).operations.search(request, signal);
      return { operations };
    },
    async describe(...asked) {
      const result = await (await enter()).operations.describe(...asked);
      return labelled(name, { ...result, output: `Put "${handle}:" before the route.\n${result.output}` });
    },
    async prepare(given, kind, signal) {
      const { operations, person, isReadOnly } = await enter();
      if (kind === 'write' && isReadOnly)
        throw new Failure('refused', `${name} is set to read only. Nothing was sent.`);
      return onBehalfOf(name, person, await operations.prepare(given, kind, signal));
    },
    writeMode: () => there((inner) => inner.writeMode()),
    // A console that this run has not entered has been sent nothing, so it can have repeated nothing.
    credentialValues: async () => (await opening?.catch(() => undefined))?.session.credentialValues() ?? [],
    send: (effect, signal, secrets) => there((inner) => inner.send(effect, signal, secrets)),
    async preview(effect, read) {
      const forecast = await there((inner) => inner.preview(effect, read));
      if (forecast.kind !== 'console') throw new Error('A console previews its writes as a console.');
      const { person } = effect.request as Identity;
      const where = [
        `On ${name} (${new URL(id).host})`,
        project && `in project ${project}`,
        person !== 'local' && `as ${person}`,
      ];
      return {
        ...forecast,
        kind: 'peer',
        name,
        colour,
        consequences: [`${where.filter(Boolean).join(', ')}.`, ...(forecast.consequences ?? [])],
        arguments: forecast.arguments && addressedTo(handle, forecast.arguments, 2),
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

export const addedConsoles: ConnectionKind = async (surroundings) => {
  const own = surroundings.home.installation.id;
  const links = surroundings.settings.connectedConsoles.filter(({ from, to }) => from === own && to !== own);
  if (links.length === 0) return [];
  return (await listInstallations()).flatMap((installation) => {
    const link = links.find(({ to }) => to === installation.id);
    return link && installation.enabled ? peerConnection(link, installation, surroundings) : [];
  });
};
