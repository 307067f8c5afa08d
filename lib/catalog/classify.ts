import type { Access } from '../domain/effect.ts';
import type { JsonObject } from '../domain/json.ts';
import type { Operation } from './operation.ts';

const DESTROYS = /delete|remove|purge|prune|revoke|cancel|kill|terminate|reset|clear/i;

/** An operation's access by general rules alone. */
export function classify({ method, path }: Omit<Operation, 'access'>, _document: JsonObject): Access {
  if (method === 'DELETE' || DESTROYS.test(path)) return 'confirm';
  return method === 'GET' || method === 'HEAD' ? 'read' : 'write';
}
