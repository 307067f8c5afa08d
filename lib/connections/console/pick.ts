import { type JSONValue, search } from '@jmespath-community/jmespath';
import { jsonIn } from '../../domain/json.ts';

/** The text or number that a JMESPath expression finds. */
export function pick(data: JSONValue | undefined, expression: string | undefined): string | undefined {
  const value = expression === undefined ? undefined : search(data ?? null, expression);
  return (typeof value === 'string' && value !== '') || typeof value === 'number' ? String(value) : undefined;
}

/** A version such as 3.10 is text, though it reads as a number. */
export function jsonOrText(text: string): JSONValue {
  return (/^\s*[[{"]/.test(text) ? jsonIn(text) : undefined) ?? text.trim();
}

export const JWT = /^eyJ[\w-]+\.([\w-]+)\.[\w-]*$/;

/** The signature is not checked here: the console checks it on the request that goes with every use of the claims. */
export function jwtClaims(token: string | undefined): JSONValue | undefined {
  const payload = JWT.exec(token ?? '')?.[1];
  if (!payload || payload.length % 4 === 1) return undefined;
  const bytes = Uint8Array.from(atob(payload.replaceAll('-', '+').replaceAll('_', '/')), (char) => char.charCodeAt(0));
  return jsonIn(new TextDecoder().decode(bytes));
}
