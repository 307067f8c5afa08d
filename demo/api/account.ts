import { type OpenAPIHono, z } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { PROJECTS } from '../resources.ts';
import { ADMINS, ROLES, type Role } from '../roles.ts';
import { type Operation, operation, refuse } from './operation.ts';

/** There is one account for each role, named after it. */
export interface Accounts {
  sessions: Map<string, Role>;
  passwords: Map<Role, string>;
  billing: z.infer<typeof billing>;
}

const billing = z.strictObject({ plan: z.enum(['free', 'team', 'enterprise']) });
const signInBody = z.strictObject({ role: z.enum(ROLES), password: z.string().optional() });
const done = z.object({});

// Cookies ignore ports, and two Studios may run side by side.
export function cookieName(url: string): string {
  return `studio_session_${new URL(url).port}`;
}

export function signedInRole({ sessions }: Accounts, context: Context): Role {
  return sessions.get(getCookie(context, cookieName(context.req.url)) ?? '') ?? refuse(401, 'Sign in first.');
}

export function serveSignIn(app: OpenAPIHono, accounts: Accounts): void {
  function signIn(context: Context, { role, password }: z.infer<typeof signInBody>): void {
    if (accounts.passwords.has(role) && accounts.passwords.get(role) !== password) refuse(401, 'Wrong password.');
    const token = crypto.randomUUID();
    accounts.sessions.set(token, role);
    setCookie(context, cookieName(context.req.url), token, { httpOnly: true, sameSite: 'Lax' });
  }
  app.openapi(
    {
      method: 'post',
      path: '/api/auth/sign-in',
      operationId: 'signIn',
      summary: 'Sign in',
      tags: ['auth'],
      request: { body: { required: true, content: { 'application/json': { schema: signInBody } } } },
      responses: { 204: { description: 'Signed in.' } },
    },
    (context) => {
      signIn(context, context.req.valid('json'));
      return context.body(null, 204);
    },
  );
  // A link that signs in suits a sample that listens on loopback alone.
  app.get('/sign-in', (context, showPage) => {
    const { as, next = '/' } = context.req.query();
    if (!as) return showPage();
    const role = ROLES.find((one) => one === as) ?? refuse(400, `as: must be one of ${ROLES.join(', ')}.`);
    const { origin } = new URL(context.req.url);
    const destination = URL.parse(next, origin);
    signIn(context, { role });
    return Promise.resolve(context.redirect(destination?.origin === origin ? destination.href : '/'));
  });
}

export function accountOperations(accounts: Accounts): Operation[] {
  return [
    operation({
      id: 'getMe',
      route: 'GET /api/me',
      summary: 'Get the signed-in account, its role and its projects',
      roles: ROLES,
      returns: z.object({ id: z.string(), role: z.enum(ROLES), projects: z.array(z.string()) }),
      handle: ({ role }) => ({ id: role, role, projects: PROJECTS }),
    }),
    operation({
      id: 'signOut',
      route: 'POST /api/auth/sign-out',
      summary: 'Sign out',
      roles: ROLES,
      returns: done,
      handle({ context }) {
        accounts.sessions.delete(deleteCookie(context, cookieName(context.req.url)) ?? '');
        return {};
      },
    }),
    operation({
      id: 'changePassword',
      route: 'PUT /api/me/password',
      summary: 'Change your password',
      roles: ROLES,
      body: z.strictObject({ password: z.string().min(8) }),
      returns: done,
      handle({ role, body }) {
        accounts.passwords.set(role, body.password);
        return {};
      },
    }),
    operation({
      id: 'changeBillingPlan',
      route: 'PUT /api/billing',
      summary: 'Change the billing plan',
      roles: ADMINS,
      body: billing,
      returns: billing,
      handle: ({ body }) => Object.assign(accounts.billing, body),
    }),
  ];
}
