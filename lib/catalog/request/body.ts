import { Failure } from '../../domain/failure.ts';
import { isJsonObject, type JsonObject } from '../../domain/json.ts';
import { ValueChecker } from '../arguments/check-value.ts';
import { objectAt, ownField } from '../document/fields.ts';
import { FORM_TYPE, isJsonType, isMergePatch, isXmlType, JSON_TYPE, MULTIPART_TYPE } from '../media-type.ts';
import type { Encoding, RequestBody } from '../operation.ts';
import { formPairs, joinPairs, type Pair, textOf } from './styles.ts';

interface Payload {
  contentType: string;
  text: string;
}

const { rawJSON } = JSON as JSON & { rawJSON(text: string): unknown };

/** A call keeps an integer past 2^53 as a string of digits. Only the schema says that it is not text. */
function jsonText({ schema, mediaType }: RequestBody, value: unknown, document?: JsonObject): string {
  const text = JSON.stringify(value);
  if (!document || !/"-?\d{16,}"/.test(text)) return text;
  const exact = new ValueChecker(document, rawJSON).check(value, schema, 'body', { merges: isMergePatch(mediaType) });
  return exact.problems.length === 0 ? JSON.stringify(exact.value) : text;
}

/** A field's pairs, and the media type of its value. An object is JSON unless the document gives it a style. */
function formFields({ encoding, mediaType }: RequestBody, value: unknown): { pairs: Pair[]; type?: string }[] {
  if (!isJsonObject(value)) throw new Failure('bad_input', `body must be an object: it is sent as ${mediaType}.`);
  return Object.entries(value).map(([name, field]) => {
    const { contentType, ...style }: Encoding = objectAt(ownField(encoding, name));
    const hasStyle = style.style !== undefined || style.explode !== undefined;
    const isJson = contentType ? isJsonType(contentType) && !hasStyle : isJsonObject(field) && !hasStyle;
    const pairs = formPairs(name, field, isJson && typeof field !== 'string' ? { style: 'json' } : style);
    if (pairs.length === 0 && field !== undefined) {
      throw new Failure(
        'bad_input',
        `A form cannot carry ${textOf(field)}. Give body.${name} a value or leave it out.`,
      );
    }
    const holdsObjects = isJson || (Array.isArray(field) && field.some(isJsonObject) && !hasStyle);
    return { pairs, type: contentType ?? (holdsObjects ? JSON_TYPE : undefined) };
  });
}

function multipart(fields: ReturnType<typeof formFields>): Payload {
  // A name stays encoded where it could end its header, as in a browser's own forms.
  const header = (name: string) => decodeURIComponent(name).replace(/["\r\n\\]/g, encodeURIComponent);
  const parts = fields.flatMap(({ pairs, type }) =>
    pairs.map(([name, value]) => {
      const label = type ? `Content-Type: ${type}\r\n` : '';
      return `Content-Disposition: form-data; name="${header(name)}"\r\n${label}\r\n${decodeURIComponent(value)}\r\n`;
    }),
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
  // `fetch` writes text as UTF-8, whatever the document asks for.
  const mediaType = body.mediaType.replace(/(charset=)"?(?!utf-8)[\w-]+"?/i, '$1utf-8');
  if (mediaType.startsWith(FORM_TYPE)) {
    return { contentType: mediaType, text: joinPairs(formFields(body, value).flatMap(({ pairs }) => pairs)) };
  }
  if (mediaType.startsWith(MULTIPART_TYPE)) return multipart(formFields(body, value));
  if (mediaType.startsWith('text/*') && typeof value === 'string') return { contentType: 'text/plain', text: value };
  if (mediaType.includes('*')) return { contentType: JSON_TYPE, text: jsonText(body, value, document) };
  if (typeof value === 'string' && !isJsonType(mediaType)) return { contentType: mediaType, text: value };
  if (isXmlType(mediaType)) throw new Failure('bad_input', `body must be a string of ${mediaType}.`);
  if (/ndjson|jsonl/.test(mediaType)) {
    return {
      contentType: mediaType,
      text: [value]
        .flat()
        .map((line) => `${JSON.stringify(line)}\n`)
        .join(''),
    };
  }
  return { contentType: mediaType, text: jsonText(body, value, document) };
}
