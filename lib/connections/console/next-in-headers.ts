import type { Outcome } from '../../domain/effect.ts';

const LINK = /<([^<>]*)>([^<]*)/g;
const RELATIONS = /;\s*rel\s*=\s*("[^"]*"|[^\s;,]+)/i;
const NEXT_HEADER = /^(x-)?(pagination-)?(next-(page|offset|cursor|(page-)?token)|continuation-token)$/;

/** What a response's headers say of the page after it. */
export function nextInHeaders(headers: Headers): Outcome['next'] {
  const links = [...(headers.get('link') ?? '').matchAll(LINK)].map(([, address = '', attributes = '']) => ({
    address,
    attributes,
    relations: RELATIONS.exec(attributes)?.[1] ?? '',
  }));
  const link = links.find(({ relations }) => /(^|[" ])next([" ]|$)/i.test(relations));
  // Sentry always links a next page, and says there whether it holds anything.
  if (link) return /results="false"/.test(link.attributes) ? false : { link: link.address };
  const [name, value] = [...headers].find(([one]) => NEXT_HEADER.test(one)) ?? [];
  if (name) return value ? { [/(page|offset)$/.exec(name)?.[0] ?? 'cursor']: value } : false;
  // Links to earlier pages alone mark the last one.
  return links.some(({ relations }) => /\bprev(ious)?\b/i.test(relations)) ? false : undefined;
}
