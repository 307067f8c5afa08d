import ipaddr from 'ipaddr.js';
import type { ConversationEvent } from '../../domain/events.ts';
import { Failure } from '../../domain/failure.ts';
import type { Installation } from '../../domain/installation.ts';
import { parseDomain, type WebRules } from '../../domain/web.ts';

const MAX_ADDRESS_LENGTH = 2000;
/** A name with no dot, or with an ending that public DNS never serves. */
const PRIVATE_NAME = /^[^.]*$|\.(localhost|local|localdomain|internal|intranet|private|corp|home|lan|arpa|svc)$/;

export interface AddressRules extends WebRules {
  installations: readonly Pick<Installation, 'id' | 'apiBase'>[];
}

const hostOf = ({ hostname }: URL): string => hostname.replace(/(?<!\.)\.+$/, '');
const refusal = (why: string): Failure => new Failure('refused', `${why} Nothing was sent.`);

function isPrivate(host: string): boolean {
  const literal = host.replace(/^\[|\]$/g, '');
  if (!ipaddr.isValid(literal)) return PRIVATE_NAME.test(host);
  // The old way to write an IPv4 address as IPv6 has no range of its own.
  return ipaddr.process(literal).range() !== 'unicast' || /^::[^:]*:?[^:]*$/.test(literal);
}

function isListed(url: URL, { webDomains }: WebRules): boolean {
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  return webDomains
    .flatMap((entry) => parseDomain(entry) ?? [])
    .some((listed) => `.${hostOf(url)}`.endsWith(`.${listed.hostname}`) && [port, ''].includes(listed.port));
}

/** An address in the form in which it is sent and compared. */
function normalAddress(text: string): URL | undefined {
  const written = text.trim();
  const url = URL.parse(/^[\w.-]+(:\d+)?([/?#]|$)/.test(written) ? `https://${written}` : written);
  if (url) url.hash = '';
  return url ?? undefined;
}

/** Returns the address as it will be sent, or throws why it may not be opened. */
export function checkAddress(address: string, rules: AddressRules): URL {
  if (rules.webAccess === 'off' || rules.webAccess === 'search_only') throw refusal('Opening web pages is turned off.');
  if (address.length > MAX_ADDRESS_LENGTH) throw refusal(`An address can be ${MAX_ADDRESS_LENGTH} characters at most.`);
  const url = normalAddress(address);
  if (!url || !/^https?:$/.test(url.protocol)) throw refusal('Only http and https addresses can be opened.');
  if (url.username || url.password) throw refusal('An address with credentials in it is never opened.');
  // A console that needs no sign-in would take this as a call that its own rules never saw.
  const consoles = rules.installations.flatMap(({ id, apiBase }) => [id, apiBase ?? id]);
  if (consoles.map((base) => new URL(base)).some((base) => hostOf(base) === hostOf(url) && base.port === url.port)) {
    throw refusal('That address is on the site of a console, which is reached only through its operations.');
  }
  if (isListed(url, rules)) return url;
  if (isPrivate(hostOf(url))) throw refusal(`${url.host} is a private address, and is not among the listed domains.`);
  if (rules.webAccess === 'listed')
    throw refusal(`${url.host} is not among the listed domains: ${rules.webDomains.join(', ')}.`);
  return url;
}

/** A public name may lead to a private address, which a browser tells only once it has connected. */
export function checkAnswerer(url: URL, ip: string | undefined, rules: WebRules): void {
  const host = ip?.includes(':') ? `[${ip}]` : ip;
  const answerer = host && URL.parse(`${url.protocol}//${host}:${url.port}`);
  if (!answerer || !isPrivate(answerer.hostname) || isListed(url, rules) || isListed(answerer, rules)) return;
  const remedy = 'The person can list the domain, or that address if it is their proxy.';
  throw new Failure(
    'refused',
    `${url.host} answered from the private address ${ip}, so its page was not read. ${remedy}`,
  );
}

function typedIn(message: string): string[] {
  const words = message.match(/[^\s<>"`“”]+/g) ?? [];
  return words.flatMap((word) => {
    const start = word.slice(Math.max(0, word.search(/https?:\/\//i))).replace(/^[(['‘*]+/, '');
    // What follows an address in a sentence may or may not be part of it.
    return Array.from({ length: 5 }, (_, cut) => start.slice(0, start.length - cut)).filter((one) =>
      /^[.,;:!?)\]'’*]*$/.test(start.slice(one.length)),
    );
  });
}

function addressesIn(event: ConversationEvent): string[] {
  // A sub-agent's message is its task, which a model wrote.
  if (event.type === 'message') return event.agentId ? [] : typedIn(event.text);
  return (event.type === 'tool_step' && event.result.sources) || [];
}

/** Whether the person typed exactly this address, a search returned it, or it has been opened before. */
export function wasGiven(url: URL, events: readonly ConversationEvent[]): boolean {
  return events.some((event) => addressesIn(event).some((address) => normalAddress(address)?.href === url.href));
}
