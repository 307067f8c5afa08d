import { Failure } from '../../domain/failure.ts';
import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { ValueChecker } from '../arguments/check-value.ts';
import { objectAt, ownField } from '../document/fields.ts';
import { FORM_TYPE, isJsonType, JSON_TYPE, MULTIPART_TYPE } from '../media-type.ts';
import type { RequestBody } from '../operation.ts';
import { formPairs, joinPairs, type Pair, textOf } from './styles.ts';

interface Payload {
  contentType: string;
  text: string;
}

const { rawJSON } = JSON as JSON & { rawJSON(text: string): unknown };

/** A call keeps an integer past 2^53 as a string of digits. Only the schema says that it is not text. */
function jsonText({ schema }: RequestBody, value: unknown, document?: JsonObject): string {
  const text = JSON.stringify(value);
  if (!document || !/"-?\d{16,}"/.test(text)) return text;
  const exact = new ValueChecker(document, rawJSON).check(value, schema, 'body');
  return exact.problems.length === 0 ? JSON.stringify(exact.value) : text;
}

function fieldPairs({ encoding, mediaType }: RequestBody, value: unknown): Pair[] {
  if (!isJsonObject(value)) throw new Failure('bad_input', `body must be an object: it is sent as ${mediaType}.`);
  return Object.entries(value).flatMap(([name, field]) => {
    const style = ownField(encoding, name);
    return formPairs(name, isJsonObject(field) && !style ? textOf(field) : field, objectAt(style));
  });
}

function multipart(pairs: Pair[]): Payload {
  // A name stays encoded where it could end its header, as in a browser's own forms.
  const header = (name: string) => decodeURIComponent(name).replace(/["\r\n\\]/g, encodeURIComponent);
  const parts = pairs.map(
    ([name, value]) => `Content-Disposition: form-data; name="${header(name)}"\r\n\r\n${decodeURIComponent(value)}\r\n`,
  );
  // Not random, so that the same call always gives the same request.
  const taken = new Set(parts.join('').match(/form-boundary-\d{8}/g));
  const numbered = (count: number) => `form-boundary-${String(count).padStart(8, '0')}`;
  let count = 0;
  while (taken.has(numbered(count))) count++;
  const boundary = numbered(count);
  const text = `${parts.map((part) => `--${boundary}\r\n${part}`).join('')}--${boundary}--\r\n`;
  return { contentType: `${MULTIPART_TYPE}; boundary=${boundary}`, text };
}

export function buildPayload(body: RequestBody, value: unknown, document?: JsonObject): Payload {
  const { mediaType } = body;
  if (mediaType.startsWith(FORM_TYPE)) return { contentType: mediaType, text: joinPairs(fieldPairs(body, value)) };
  if (mediaType.startsWith(MULTIPART_TYPE)) return multipart(fieldPairs(body, value));
  if (mediaType.includes('*')) return { contentType: JSON_TYPE, text: jsonText(body, value, document) };
  if (typeof value === 'string' && !isJsonType(mediaType)) return { contentType: mediaType, text: value };
  if (/[/+]xml/.test(mediaType)) throw new Failure('bad_input', `body must be a string of ${mediaType}.`);
  return { contentType: mediaType, text: jsonText(body, value, document) };
}
