import type { JsonObject } from '../../domain/json.ts';
import { isMergePatch } from '../media-type.ts';
import { acceptedBody, type Operation } from '../operation.ts';
import { whyWithheld } from '../request/headers.ts';
import { brief } from './brief.ts';

const MAX_NAMES = 4;
/** The same data in another notation, which would tell nothing new. */
const NOTATION = /json|xml|yaml|html|protobuf|cbor|plain|form-urlencoded|\*/;

function note(before: string, names: readonly string[], after = '.'): string[] {
  const shown = names.slice(0, MAX_NAMES).map((name) => brief(name, 60));
  return names.length > 0 ? [`${before}${shown.join(', ')}${names.length > MAX_NAMES ? ', …' : ''}${after}`] : [];
}

/** What a call does that its types do not show, and what the document offers that a call cannot use. */
export function notesOn(document: JsonObject, operation: Operation): string[] {
  const {
    parameters,
    method,
    servers = [],
    response,
    produces = [],
    responseHeaders = [],
    unsupported = [],
  } = operation;
  const body = acceptedBody(operation);
  const withheld = parameters.filter((one) => {
    const reason = whyWithheld(document, one);
    // A model that reads of a way to act as someone else tries it.
    return reason === 'credential' || (reason && one.required && !/^(accept|content-type)$/i.test(one.name));
  });
  const encodedHere = parameters.filter(({ slashes }) => slashes && slashes !== 'kept').map(({ name }) => name);
  const otherTypes = [...(body?.otherTypes ?? []), ...produces.filter((type) => type !== response?.mediaType)];
  return [
    ...note('Give ', encodedHere, ' unencoded, slashes and all.'),
    ...(body && isMergePatch(body.mediaType) ? ['Send only what changes. null removes a field.'] : []),
    ...note('Response headers: ', responseHeaders),
    ...note('Served by ', servers.slice(0, 1)),
    ...note(
      'Cannot be set, so only sent if the sign-in has it: ',
      withheld.map((one) => `${one.in} ${one.name}`),
    ),
    ...(operation.body && !body ? [`Its body cannot be sent: a browser sends none with ${method}.`] : []),
    ...note('Not supported: ', [
      ...unsupported,
      ...new Set(otherTypes.filter((type) => !NOTATION.test(type)).map((type) => `the format ${type}`)),
    ]),
  ];
}
