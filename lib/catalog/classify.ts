import type { Access } from '../domain/effect.ts';
import type { JsonObject } from '../domain/json.ts';
import { effectOfGet, isWeighty, onlyReads } from './classify/acts.ts';
import { isPersonal, streams, uploads } from './classify/hidden.ts';
import { revealsSecret, writesSecret } from './classify/secrets.ts';
import { type Unclassified, wordingOf } from './classify/wording.ts';

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS'];

/** An operation's access by general rules alone, from its method, path, wording and schemas. When unsure, it asks. */
export function classify(operation: Unclassified, document: JsonObject): Access {
  const wording = wordingOf(operation);
  if ([streams, uploads, isPersonal, revealsSecret].some((hides) => hides(operation, wording, document))) {
    return 'hidden';
  }
  if (SAFE_METHODS.includes(operation.method)) return effectOfGet(wording) ?? 'read';
  if (onlyReads(operation, wording)) return 'read';
  const alwaysAsks =
    operation.method === 'DELETE' || [isWeighty, writesSecret].some((weighs) => weighs(operation, wording, document));
  return alwaysAsks ? 'confirm' : 'write';
}
