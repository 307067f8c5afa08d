import { type OpenAPIHono, type RouteConfig, z } from '@hono/zod-openapi';
import type { Context, Next } from 'hono';
import type { State } from '../records.ts';
import { PROJECTS } from '../resources.ts';
import { type Accounts, signedInRole } from './account.ts';
import { add, nextId, type Operation, refuse } from './operation.ts';

const JSON_TYPE = 'application/json';
const problem = z.object({ error: z.string() }).openapi('Problem');

function describe(operation: Operation): RouteConfig {
  const { id, route, summary, roles, query, body, bodyType = JSON_TYPE, returns, returnsType = JSON_TYPE } = operation;
  const [method = '', below = ''] = route.split(' ');
  const path = below.startsWith('/api/') ? below : `/api/projects/{projectId}${below}`;
  const ids = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => [name, z.string()]);
  return {
    method: method.toLowerCase() as RouteConfig['method'],
    path,
    operationId: id,
    summary,
    tags: below.replace('/api/', '/').split('/').slice(1, 2),
    security: [{ session: [] }],
    request: {
      params: z.object(Object.fromEntries(ids)),
      query: query?.strict(),
      body: body && { required: true, content: { [bodyType]: { schema: body } } },
    },
    responses: {
      200: { description: 'Done.', content: { [returnsType]: { schema: returns } } },
      403: {
        description: `Needs one of the roles ${roles.join(', ')}.`,
        content: { [JSON_TYPE]: { schema: problem } },
      },
    },
  };
}

/** Documents an operation and serves it: first the role, then the arguments, then the handler. */
export function serveOperation(app: OpenAPIHono, operation: Operation, state: State, accounts: Accounts): void {
  const { route, roles, summary, returns, bodyType, onlyReads = route.startsWith('GET') } = operation;
  function middleware(context: Context, next: Next): Promise<void> {
    const role = signedInRole(accounts, context);
    if (!roles.includes(role)) refuse(403, `The role ${role} may not do this: it needs ${roles.join(' or ')}.`);
    return next();
  }
  async function handler(context: Context): Promise<Response> {
    const { projectId, ...path } = context.req.param();
    const known = PROJECTS.find((id) => id === (projectId ?? 'production'));
    const project = state[known ?? refuse(404, `There is no project "${projectId}".`)];
    const role = signedInRole(accounts, context);
    const valid = (part: string): unknown => context.req.valid(part as never);
    const body = valid(bodyType ? 'form' : 'json');
    const result = await operation.handle({ project, role, path, query: valid('query'), body, context });
    if (result instanceof Response) return result;
    if (projectId && !onlyReads) {
      const target = Object.values(path).join(', ') || ((result as { id?: string }).id ?? projectId);
      add(project, 'activity', { id: nextId('event', project.activity), actor: role, action: summary, target });
    }
    return context.json(returns.parse(result));
  }
  // The route is built from a table, so Hono cannot infer the handler's type from it.
  app.openapi({ ...describe(operation), middleware }, handler as never);
}
