import { z } from '@hono/zod-openapi';
import { records, settings } from '../records.ts';
import { ADMINS, ADMINS_SETTINGS, MEMBERS, ROLES, type Roles } from '../roles.ts';
import { action, collection } from './collections.ts';
import { add, find, type Operation, operation, refuse } from './operation.ts';

function section(key: keyof typeof settings, name: string, readers: Roles, writers: Roles): Operation[] {
  const schema: z.ZodObject = settings[key];
  const words = `${key.replace('-', ' ')} settings`;
  return [
    operation({
      id: `get${name}Settings`,
      route: `GET /settings/${key}`,
      summary: `Get ${words}`,
      roles: readers,
      returns: schema,
      handle: ({ project }) => project.settings[key],
    }),
    operation({
      id: `update${name}Settings`,
      route: `PATCH /settings/${key}`,
      summary: `Update ${words}`,
      roles: writers,
      body: schema.partial().strict(),
      returns: schema,
      handle({ project, role, body }) {
        const reserved = ADMINS_SETTINGS.find((field) => field in body);
        if (reserved && !ADMINS.includes(role)) refuse(403, `Only an owner or admin may change ${reserved}.`);
        return Object.assign(project.settings[key], body);
      },
    }),
  ];
}

export const administrationOperations: Operation[] = [
  ...collection('secrets', { deletable: true }),
  operation({
    id: 'setSecret',
    route: 'PUT /secrets/{secretId}',
    summary: 'Create a secret or replace its value',
    roles: ADMINS,
    body: z.strictObject({ value: z.string().min(1).openapi({ format: 'password', writeOnly: true }) }),
    returns: records.secrets,
    handle({ project, path: { secretId: id = '' }, body }) {
      const fields = { id, name: id, ...body, updatedAt: new Date().toISOString() };
      const existing = project.secrets.find((secret) => secret.id === id);
      return existing ? Object.assign(existing, fields) : add(project, 'secrets', fields);
    },
  }),
  operation({
    id: 'revealSecret',
    route: 'GET /secrets/{secretId}/reveal',
    summary: "Reveal a secret's value",
    roles: ADMINS,
    returns: z.object({ value: z.string() }),
    handle: ({ project, path }) => find(project, 'secrets', path.secretId),
  }),
  ...collection('apiKeys', { filters: ['status'] }),
  action('apiKeys', 'revoke', { from: ['active'], change: () => ({ status: 'revoked' as const }) }),
  ...collection('connections', { details: ['tools'], editable: ['name', 'url', 'enabled'], defaults: { tools: [] } }),
  ...collection('activity', { filters: ['actor'] }),
  ...section('workspace', 'Workspace', ROLES, MEMBERS),
  ...section('model-provider', 'ModelProvider', ADMINS, ADMINS),
  ...section('browser', 'Browser', ADMINS, ADMINS),
];
