import type { Installation, Owner } from './installation-schema.ts';

export type { Installation, Owner, SignIn, StorageSignIn, WriteMode } from './installation-schema.ts';

/** An installation at an address, of which nothing else is known yet. */
export function blankInstallation(url: string): Installation {
  const { origin, host, pathname } = new URL(url);
  const basePath = pathname.replace(/(?<!\/)\/+$/, '');
  return { id: origin + basePath, origin, basePath, name: host, colour: 'grey', enabled: false, writeMode: 'ask' };
}

/** Who is signed in. With no source of identity the person is `local`. */
export interface Identity {
  person: string;
  role?: string;
  /** What the console says that this person may open, for screens that name a grant. */
  grants?: string[];
}

export function ownerKey({ installationId, project, person }: Owner): string {
  return JSON.stringify([installationId, project, person]);
}

export function containsUrl({ origin, basePath }: Installation, address: string): boolean {
  const url = URL.parse(address);
  return url?.origin === origin && `${url.pathname}/`.startsWith(`${basePath}/`);
}

/** The other origins that this installation needs, and that the person has not allowed yet. */
export function originsAwaitingConsent({ origin, documentUrl, apiBase, allowedOrigins = [] }: Installation): string[] {
  const needed = new Set([documentUrl, apiBase].flatMap((url) => (url ? new URL(url).origin : [])));
  return [...needed].filter((other) => other !== origin && !allowedOrigins.includes(other));
}
