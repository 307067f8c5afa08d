import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Accounts } from './api/account.ts';
import { createApp } from './app.ts';
import type { State } from './records.ts';
import type { Role } from './roles.ts';
import { seed } from './seed/seed.ts';

export interface StudioOptions {
  /** A free one, when absent. */
  port?: number;
  /** Sees each request first, and may answer it in the Studio's place. */
  intercept?(request: Request): Promise<Response | undefined>;
}

export interface Studio {
  url: string;
  state: State;
  accounts: Accounts;
  /** A link that signs in and goes on to `next`. */
  signInUrl(role?: Role, next?: string): string;
  /** Seeds the data afresh. Nobody is signed out. */
  reset(): void;
  close(): Promise<void>;
}

export async function startStudio({ port = 0, intercept }: StudioOptions = {}): Promise<Studio> {
  const state = seed();
  const accounts: Accounts = { sessions: new Map(), passwords: new Map(), billing: { plan: 'team' } };
  const app = createApp(state, accounts);
  const answer = async (request: Request) => (await intercept?.(request)) ?? app.fetch(request);
  const server = createServer(getRequestListener(answer, { overrideGlobalObjects: false }));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    state,
    accounts,
    signInUrl: (role = 'owner', next = '/projects/production/runs') =>
      `${url}/sign-in?${new URLSearchParams({ as: role, next })}`,
    reset() {
      Object.assign(state, seed());
      accounts.passwords.clear();
      accounts.billing.plan = 'team';
    },
    async close() {
      server.closeAllConnections();
      await server[Symbol.asyncDispose]();
    },
  };
}
