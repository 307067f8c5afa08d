import type { JsonObject } from '../../domain/json.ts';
import { isJsonType } from '../media-type.ts';
import type { Encoding, Parameter } from '../operation.ts';
import { PLACEHOLDER, pathnameOf, placeholderName, placeholdersOf } from '../path-template.ts';
import { phraseOf } from '../words.ts';
import { objectAt, textAt } from './fields.ts';
import type { Reader } from './read-operation.ts';
import { MAX_FIELD_DESCRIPTION } from './schema-table.ts';

export const PLACES = ['path', 'query', 'header', 'cookie'];
const COLLECTION_STYLES = new Map([
  ['ssv', 'spaceDelimited'],
  ['tsv', 'tabDelimited'],
  ['pipes', 'pipeDelimited'],
]);

export function styleOf(source: JsonObject): Encoding {
  if (source.content) return Object.keys(objectAt(source.content)).some(isJsonType) ? { style: 'json' } : {};
  // Only Swagger 2 puts a type on the parameter itself, and there lists are comma-separated by default.
  if (source.type === 'array') {
    const style = COLLECTION_STYLES.get(textAt(source.collectionFormat));
    return { ...(style && { style }), explode: source.collectionFormat === 'multi' };
  }
  const { style, explode, allowReserved } = source;
  return {
    ...(typeof style === 'string' && { style }),
    ...(typeof explode === 'boolean' && { explode }),
    ...(allowReserved === true && { allowReserved }),
  };
}

const ENCODED = /\b(?:ur[il]|percent)[- ]?(?:encod|escap)|%2F/i;
const ENCODED_TWICE = /%252F|\b(?:double|doubly)[- ](?:url[- ])?encod|\bencod\w* (?:it )?twice/i;
const HOLDS_SLASHES = /\b(?:may|can) (?:contain|include|hold) (?:forward )?slash/i;
/** `{+path}`, `{*path}`, `{path*}`, `{name=**}`, `{path:.*}` and `{name:path}`. */
const CATCH_ALL = /^[+*]|[+*]$|:path$/;

/** What the document shows of a path value's slashes. Without a sign, a value that holds one is refused. */
function slashesOf(path: string, { name, description = '', schema, allowReserved }: Parameter): Parameter['slashes'] {
  if (ENCODED_TWICE.test(description)) return 'encodedTwice';
  if (ENCODED.test(description)) return 'encoded';
  const pathname = pathnameOf(path);
  const placeholder = [...pathname.matchAll(PLACEHOLDER)].find(([, inner = '']) => placeholderName(inner) === name);
  const [whole = '', inner = ''] = placeholder ?? [];
  // `{id:\d+}` ends as a catch-all does, but is a pattern that admits no slash.
  if (allowReserved || CATCH_ALL.test(inner.replace(/:(?!path$|\.[*+]$).*/, ''))) return 'kept';
  const isPath = /path$/.test(phraseOf(name)) || /^\^?\.[*+]\$?$/.test(textAt(schema.pattern));
  return pathname.endsWith(`/${whole}`) && (isPath || HOLDS_SLASHES.test(description)) ? 'kept' : undefined;
}

function readParameter(reader: Reader, source: JsonObject): Parameter {
  const [media] = Object.values(objectAt(source.content));
  const { description: own, ...schema } = reader.schemas.copy(source.schema ?? objectAt(media).schema ?? source);
  const description = textAt(source.description, MAX_FIELD_DESCRIPTION) || textAt(own);
  const parameter: Parameter = {
    name: source.in === 'path' ? placeholderName(textAt(source.name)) : textAt(source.name),
    in: source.in as Parameter['in'],
    required: source.in === 'path' || source.required === true,
    ...(description && { description }),
    schema: shared(reader, source.deprecated === true ? { ...schema, deprecated: true } : schema),
    ...styleOf(source),
    ...(source['x-ms-skip-url-encoding'] === true && { allowReserved: true }),
    ...(source.allowEmptyValue === true && { allowEmptyValue: true }),
  };
  return shared(reader, parameter);
}

/** Generated documents repeat the same filters on hundreds of operations. A structured clone keeps them shared. */
function shared<Value>({ sharedValues }: Reader, value: Value): Value {
  const key = JSON.stringify(value);
  if (!sharedValues.has(key)) sharedValues.set(key, value);
  return sharedValues.get(key) as Value;
}

/** The path's own placeholders decide which path parameters there are, whatever was declared. */
export function readParameters(reader: Reader, path: string, sources: JsonObject[]): Parameter[] {
  const declared = sources
    .filter((source) => PLACES.includes(textAt(source.in)) && textAt(source.name))
    .map((source) => readParameter(reader, source));
  const inPath = placeholdersOf(path).map(
    (name): Parameter =>
      declared.find((one) => one.in === 'path' && one.name === name) ?? {
        name,
        in: 'path',
        required: true,
        schema: { type: 'string' },
      },
  );
  const withSlashes = inPath.map((one) => {
    const slashes = slashesOf(path, one);
    return slashes ? shared(reader, { ...one, slashes }) : one;
  });
  return [...withSlashes, ...declared.filter((one) => one.in !== 'path')];
}
