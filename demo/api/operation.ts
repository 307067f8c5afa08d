import type { z } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Collections, Kind, Project, Stored } from '../records.ts';
import { resources } from '../resources.ts';
import type { Role, Roles } from '../roles.ts';

export interface Call<Query, Body> {
  project: Project;
  role: Role;
  path: Record<string, string>;
  query: Query;
  body: Body;
  context: Context;
}

export interface Operation<Query = unknown, Body = unknown> {
  id: string;
  /** Below the project, unless the path starts with /api. */
  route: `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /${string}`;
  summary: string;
  roles: Roles;
  query?: z.ZodType<Query> & z.ZodObject;
  body?: z.ZodType<Body>;
  bodyType?: string;
  /** What `handle` gives is cut down to this. */
  returns: z.ZodType;
  returnsType?: string;
  /** For a POST that changes nothing, and so stays off the activity log. */
  onlyReads?: boolean;
  handle(call: Call<Query, Body>): unknown;
}

/** Infers the handler's argument from the schemas. */
export function operation<Query, Body>(definition: Operation<Query, Body>): Operation {
  return definition;
}

export function refuse(status: 400 | 401 | 403 | 404 | 409, message: string): never {
  throw new HTTPException(status, { message });
}

export function find<K extends Kind>(project: Collections, kind: K, id: string | undefined): Stored<K> {
  const found = project[kind].find((record) => record.id === id);
  return found ?? refuse(404, `There is no ${resources[kind].noun} "${id}" in this project.`);
}

export function add<K extends Kind>(project: Collections, kind: K, fields: Omit<Stored<K>, 'createdAt'>): Stored<K> {
  const record = { ...fields, createdAt: new Date().toISOString() } as Stored<K>;
  if (project[kind].some(({ id }) => id === record.id)) {
    refuse(409, `The ${resources[kind].noun} "${record.id}" already exists.`);
  }
  project[kind].unshift(record);
  return record;
}

export function nextId(prefix: string, existing: { id: string }[]): string {
  return `${prefix}-${Math.max(0, ...existing.map(({ id }) => Number(id.slice(prefix.length + 1)) || 0)) + 1}`;
}
