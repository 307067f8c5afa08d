import type { JsonObject } from '../../domain/json.ts';
import type { Parameter } from '../operation.ts';
import { placeholderName, placeholdersOf } from '../path-template.ts';
import { objectAt, textAt } from './fields.ts';
import type { Reader } from './read-operation.ts';
import { MAX_FIELD_DESCRIPTION } from './schema-table.ts';

const PLACES = ['path', 'query', 'header', 'cookie'];
const COLLECTION_STYLES = new Map([
  ['ssv', 'spaceDelimited'],
  ['tsv', 'tabDelimited'],
  ['pipes', 'pipeDelimited'],
]);

export function styleOf(source: JsonObject): Pick<Parameter, 'style' | 'explode'> {
  if (source.content) return { style: 'json' };
  // Only Swagger 2 puts a type on the parameter itself, and there lists are comma-separated by default.
  if (source.type === 'array') {
    const style = COLLECTION_STYLES.get(textAt(source.collectionFormat));
    return { ...(style && { style }), explode: source.collectionFormat === 'multi' };
  }
  const { style, explode } = source;
  return { ...(typeof style === 'string' && { style }), ...(typeof explode === 'boolean' && { explode }) };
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
  return [...inPath, ...declared.filter((one) => one.in !== 'path')];
}
