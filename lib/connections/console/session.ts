import { type JSONValue, search } from '@jmespath-community/jmespath';
import { loadCatalog } from '../../catalog/load.ts';
import type { Catalog } from '../../catalog/operation.ts';
import type { HttpRequest } from '../../catalog/request.ts';
import { parseBody } from '../../catalog/results/parse-body.ts';
import type { Access, Outcome } from '../../domain/effect.ts';
import { Failure } from '../../domain/failure.ts';
import type { Identity, Installation } from '../../domain/installation.ts';
import type { Page } from '../../domain/page-messages.ts';
import { applyProfile } from '../../profiles/rules.ts';
import type { Profile } from '../../profiles/schema/profile.ts';
import { shippedProfiles } from '../../profiles/shipped.ts';

/** One installation, as the person who is signed in to it. */
export interface ConsoleSession {
  installation: Installation;
  profile?: Profile;
  /** With the profile's access applied. */
  catalog: Catalog;
  /** Asks afresh. Throws `signed_out`. */
  identify(): Promise<Identity>;
  /** Throws only when the request surely had no effect; a write that may have had one is `unknown`. */
  send(request: HttpRequest, access: Access, signal: AbortSignal): Promise<Outcome>;
  /** The person's own credentials, for redaction by value. */
  credentialValues(): Promise<string[]>;
}

async function exchange(url: string, init: RequestInit, isRead: boolean): Promise<Outcome> {
  const response = await fetch(url, { ...init, redirect: 'error' }).catch(() => undefined);
  if (!response && isRead) throw new Failure('unreachable', `${new URL(url).host} cannot be reached.`);
  if (!response) return { status: 'unknown', data: 'The console did not answer.' };
  if (response.status === 401) throw new Failure('signed_out', 'Sign in again.');
  const data = parseBody(await response.bytes(), response.headers.get('content-type') ?? '');
  return { status: response.ok ? 'done' : 'failed', httpStatus: response.status, data };
}

export async function openSession(installation: Installation, _page: Page): Promise<ConsoleSession> {
  const { documentUrl, apiBase, profileId, id } = installation;
  if (!documentUrl || !apiBase) throw new Failure('no_document', 'No OpenAPI document was found on this site.');
  const profile = shippedProfiles.find((candidate) => candidate.id === profileId);
  const { data: document } = await exchange(documentUrl, {}, true);
  return {
    installation,
    profile,
    catalog: applyProfile(loadCatalog(JSON.stringify(document)), profile),
    async identify() {
      if (!profile?.identity) return { person: 'local' };
      const { path, person = `'local'`, role } = profile.identity;
      const who = (await exchange(id + path, {}, true)).data as JSONValue;
      return { person: String(search(who, person)), role: role && String(search(who, role)) };
    },
    send: ({ target, ...init }, access, signal) => exchange(apiBase + target, { ...init, signal }, access === 'read'),
    credentialValues: async () => [],
  };
}
