import { isJsonType } from '../../../../catalog/media-type.ts';
import { buildRequest } from '../../../../catalog/request.ts';
import { wordsOf } from '../../../../catalog/words.ts';
import { basesFor } from '../../site.ts';
import type { Subject } from './subject.ts';

const VERBS = new Set(
  `add approve archive cancel clear close create delete deploy disable enable kill launch merge move pause purge reboot
  rebuild refund reject remove rename reset restart restore resume retry revoke rotate scale start stop terminate transfer
  trigger update`.split(/\s+/),
);
const METHOD_VERBS: Record<string, string> = { DELETE: 'delete', PATCH: 'update', PUT: 'save' };

/** The route speaks before the summary, which anyone who writes the document can make say anything. */
export function verbOf({ operation: { method, path, summary } }: Subject): string | undefined {
  const words = [...wordsOf(path.replace(/^.*\/(?=.)|\{[^{}]*\}/g, '')), ...wordsOf(summary).slice(0, 1)];
  return (method === 'DELETE' ? undefined : words.find((word) => VERBS.has(word))) ?? METHOD_VERBS[method];
}

export function requestText({ reach, operation, call, rule }: Subject): string {
  const request = buildRequest(operation, call, rule.slashes, reach.session.catalog);
  const { accept: _, 'content-type': type = '', ...headers } = request.headers;
  const [base = ''] = basesFor(reach.session.installation, request);
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  const body = isJsonType(type) ? JSON.stringify(call.body, null, 2) : request.body;
  return [[`${request.method} ${base}${request.target}`, ...lines].join('\n'), body].filter(Boolean).join('\n\n');
}
