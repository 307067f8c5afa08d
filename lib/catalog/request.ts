import { createQuerySerializer } from 'openapi-fetch';
import { Failure } from '../domain/failure.ts';
import type { CallArguments, Operation } from './operation.ts';

export interface HttpRequest {
  method: string;
  /** The encoded path and query, to follow the installation's API base. */
  target: string;
  headers: Record<string, string>;
  body?: string;
}

/** `slashes` names the path parameters whose values may hold `/`. */
export function buildRequest(operation: Operation, call: CallArguments, slashes: readonly string[] = []): HttpRequest {
  const path = operation.path.replace(/\{([^}]+)\}/g, (_, name: string) => {
    const segments = String(call.parameters?.path?.[name] ?? '').split('/');
    if (segments.some((segment) => /^\.{0,2}$/.test(segment)) || (segments.length > 1 && !slashes.includes(name))) {
      throw new Failure('bad_input', `parameters.path.${name} is not a valid id.`);
    }
    return segments.map(encodeURIComponent).join('/');
  });
  const query = createQuerySerializer()(call.parameters?.query ?? {});
  const request = { method: operation.method, target: query ? `${path}?${query}` : path, headers: {} };
  if (call.body === undefined) return request;
  return { ...request, headers: { 'content-type': 'application/json' }, body: JSON.stringify(call.body) };
}
