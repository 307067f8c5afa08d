import type { Operations } from '../../catalog/operation.ts';
import { type Connection, type Display, withinDepth } from '../../domain/effect.ts';
import { isOutage, toProblem } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import type { Page } from '../../domain/page-messages.ts';
import { sleep } from '../../domain/retry.ts';
import { buildRequest } from '../../openapi/request.ts';
import { ruleFor } from '../../profiles/rules.ts';
import { readInstallation } from '../../settings/installations.ts';
import type { OpenConsole } from '../integrations.ts';
import { type Reach, withinProject } from './calls/boundaries.ts';
import type { ConsoleEffect } from './calls/console-effect.ts';
import { holdValues, restoreValues } from './calls/held-values.ts';
import { consoleOperations } from './calls/operations.ts';
import { requireOperation } from './calls/prepare-call.ts';
import { forecastCall } from './calls/preview/forecast.ts';
import { subjectOf } from './calls/preview/subject.ts';
import { readCallBack } from './calls/read-back/read-back.ts';
import { fillSecrets, secretNames } from './calls/secret-fields.ts';
import { isGraphql, sendGraphql } from './graphql/effect.ts';
import { withGraphql } from './graphql/operations.ts';
import { forecastMutation, readMutationBack } from './graphql/writes.ts';
import { type ConsoleSession, openSession } from './session.ts';
import { look, requireServed } from './transport.ts';

const POLL_MS = 50;
const RELOAD_MS = 8000;

function consoleDisplay({ profile, installation }: ConsoleSession, page: Page): Display {
  const via = profile?.refreshVia && installation.id + profile.refreshVia;
  return {
    holdsUnsavedInput: async () => (await page.ask('unsaved_input', {})).unsaved,
    async refresh() {
      const before = await page.ask('unsaved_input', {});
      if (before.unsaved) return;
      await page.ask('refresh', { via });
      if (via) return;
      // The run's next step may need the page, for a credential or to navigate.
      for (const deadline = Date.now() + RELOAD_MS; Date.now() < deadline; ) {
        await sleep(POLL_MS);
        const now = await page.ask('unsaved_input', {}).catch(() => before);
        if (now.loadedAt !== before.loadedAt) return;
      }
    },
  };
}

export function consoleConnection(reach: Reach, page: Page, role?: string): Connection & Operations {
  const { session } = reach;
  const { id } = session.installation;
  return {
    id,
    ...withGraphql(consoleOperations(reach, role), reach, role),
    // Read afresh, so that Read only also stops a card that is already open.
    async writeMode() {
      const installation = await readInstallation(id);
      return installation?.enabled ? installation.writeMode : 'read_only';
    },
    identify: () => session.identify(),
    credentialValues: () => session.credentialValues(),
    display: consoleDisplay(session, page),
    async preview(effect, read) {
      await session.followUpgrade();
      if (isGraphql(effect)) return forecastMutation(reach, effect, read);
      return forecastCall(subjectOf(reach, effect as ConsoleEffect, read), effect as ConsoleEffect);
    },
    readBack: (effect, evidence, read) =>
      isGraphql(effect)
        ? readMutationBack(reach, effect, evidence, read)
        : readCallBack(subjectOf(reach, effect as ConsoleEffect, read), evidence),
    async outage() {
      const site = { installation: session.installation, profile: session.profile, page };
      const { name, apiBase = id } = session.installation;
      try {
        requireServed(site, await look(site, `${apiBase}/`, { method: 'HEAD' }));
        return undefined;
      } catch (error) {
        const problem = toProblem(error);
        return isOutage(problem) ? { ...problem, message: `${name} stopped answering. ${problem.message}` } : undefined;
      }
    },
    async send(effect, signal, secrets = {}) {
      if (isGraphql(effect)) return sendGraphql(reach, effect, signal, secrets);
      const { call: given, slots } = (effect as ConsoleEffect).request;
      const { call, conceal } = await restoreValues(session, given);
      const operation = requireOperation(session, effect.operation);
      const rule = ruleFor(session.profile, operation);
      const body = slots.length > 0 ? fillSecrets(call.body, slots, secrets) : call.body;
      const secretFields = secretNames(session.catalog, operation, rule);
      const answer = await session.send(
        buildRequest(operation, { ...call, body }, rule.slashes, session.catalog),
        effect.access,
        signal,
      );
      const outcome = withinDepth(answer, effect.access);
      // Nothing may fail between a write and its result. A value that is not held is redacted like any other.
      await holdValues(session, outcome.data).catch(() => undefined);
      return { ...conceal(effect.access === 'read' ? withinProject(reach, outcome) : outcome), secretFields };
    },
  };
}

/** The only way in from outside this folder, so that nothing else comes to depend on HTTP. */
export async function openConsole(stored: Installation, page?: Page): Promise<OpenConsole> {
  const session = await openSession(stored, page);
  const connect: OpenConsole['connect'] = ({ project, role, page: tab }) =>
    consoleConnection({ session, project }, tab, role);
  // Not a copy, since a session follows its console's upgrade.
  return Object.assign(session, { connect });
}
