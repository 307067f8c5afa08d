import { Failure } from '../../domain/failure.ts';
import type { JsonObject } from '../../domain/json.ts';
import { unknownKey } from '../arguments/unknown-key.ts';
import { objectAt } from '../document/fields.ts';
import { acceptedBody, type Operation, type Parameter } from '../operation.ts';
import { presetOf, whyWithheld } from '../request/headers.ts';
import { fieldsOf, type Shape, shapeOf, variantsOf } from '../schema.ts';

const MAX_WRAPPERS = 8;

/** It changes no answer, and some documents repeat it on every operation. */
const isTracing = ({ name, in: place, required }: Parameter): boolean =>
  place === 'header' && !required && /(request|trace|correlation)-?id$|^traceparent$/i.test(name);

/** The operation's arguments and result as schemas, under the names that the call tools and `part` use. */
export function sectionsOf(document: JsonObject, operation: Operation): Map<string, JsonObject> {
  const sections = new Map<string, JsonObject>();
  for (const place of ['path', 'query', 'header']) {
    const parameters = operation.parameters.filter(
      (one) => one.in === place && !whyWithheld(document, one) && !isTracing(one),
    );
    const fields = parameters.map((one) => {
      const { name, schema, description } = one;
      const preset = presetOf(document, one);
      return [
        name,
        { ...schema, ...(description && { description }), ...(preset !== undefined && { default: preset }) },
      ];
    });
    const required = parameters
      .filter((one) => one.required && presetOf(document, one) === undefined)
      .map(({ name }) => name);
    if (fields.length > 0) sections.set(`parameters.${place}`, { properties: Object.fromEntries(fields), required });
  }
  const body = acceptedBody(operation);
  if (body) sections.set('body', body.schema);
  if (operation.response) sections.set('response', operation.response.schema);
  return sections;
}

/** What a list or a map holds: a part's name passes straight through them. */
export function contentOf(document: JsonObject, outer: Shape): Shape {
  let shape = outer;
  for (let wrappers = 0; wrappers < MAX_WRAPPERS && shape.properties.size === 0; wrappers++) {
    const inner = shape.keywords.items ?? shape.keywords.additionalProperties;
    if (typeof inner !== 'object') break;
    shape = shapeOf(document, objectAt(inner));
  }
  return shape;
}

/** Names may hold dots, so the longest one that starts the path is taken. */
function firstStep(fields: Map<string, JsonObject>, path: string): [string, JsonObject] | undefined {
  const fitting = [...fields].filter(([name]) => `${path}.`.startsWith(`${name}.`));
  return fitting.sort(([a], [b]) => b.length - a.length)[0];
}

function fieldsWithin(document: JsonObject, schema: JsonObject): Map<string, JsonObject> {
  const content = contentOf(document, shapeOf(document, schema));
  const shapes = [...variantsOf(document, content).map((variant) => contentOf(document, variant)), content];
  return new Map(shapes.flatMap((shape) => [...fieldsOf(document, shape)]));
}

/** The schema at a dotted path such as `body.filter.state`. The section's name may be left out. */
export function findPart(document: JsonObject, operation: Operation, part: string): { at: string; schema: JsonObject } {
  const sections = sectionsOf(document, operation);
  const written = part.replace(/\[\d*\](?=\.|$)/g, '').replace(/^(?=(path|query|header)(\.|$))/, 'parameters.');
  const holder = firstStep(sections, written)
    ? undefined
    : [...sections].find(([, schema]) => firstStep(fieldsWithin(document, schema), part));
  let rest = holder ? `${holder[0]}.${part}` : written;
  let found = { at: '', schema: {} };
  for (let fields = sections; rest !== ''; fields = fieldsWithin(document, found.schema)) {
    const step = firstStep(fields, rest) ?? firstStep(fields, `${rest}[]`);
    if (!step) throw new Failure('bad_input', unknownKey(found.at || 'part', rest, [...fields.keys()]));
    found = { at: found.at ? `${found.at}.${step[0]}` : step[0], schema: step[1] };
    rest = rest.slice(step[0].length + 1);
  }
  return found;
}
