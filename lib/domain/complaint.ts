import type { Outcome } from './effect.ts';
import { isJsonObject } from './json.ts';

const DETAIL_LENGTH = 200;

/** What a console said when it refused, without the JSON around it where the usual fields allow. */
export function complaintOf({ httpStatus, data }: Outcome): string {
  let said = data;
  while (isJsonObject(said) && (said.detail ?? said.message ?? said.error)) {
    said = said.detail ?? said.message ?? said.error;
  }
  const text = typeof said === 'string' ? said : (JSON.stringify(said) ?? '');
  return [httpStatus && `HTTP ${httpStatus}`, text.slice(0, DETAIL_LENGTH)].filter(Boolean).join(': ');
}
