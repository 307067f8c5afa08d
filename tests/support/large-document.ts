import { content, documentOf, inQuery, integer, object, ref, text } from './documents.ts';

const LOOKUPS = ['', '__n', '__contains', '__starts', '__ends', '__empty'];
const numbered = (count, make) => Array.from({ length: count }, (_, n) => make(n));

/** A document as a framework generates one: five operations a resource, and long lists of filters. */
export function largeDocument(operationCount) {
  const paths = {};
  const schemas = {};
  const resources = operationCount / 5;
  for (let n = 0; n < resources; n++) {
    const names = numbered(20, (field) => `attribute_${(n * 7 + field) % (resources * 2)}`);
    const fields = names.map((name) => [name, { ...text, maxLength: 200, description: `The ${name} of thing ${n}.` }]);
    schemas[`Thing${n}`] = object({ ...Object.fromEntries(fields), parent: ref(`Thing${(n + 1) % resources}`) });
    const thing = content(ref(`Thing${n}`));
    const about = (verb) => ({
      operationId: `${verb}_thing_${n}`,
      description: `${verb} things of kind ${n}.`,
      responses: { 200: thing },
    });
    const filters = names.flatMap((name) =>
      LOOKUPS.map((lookup) => inQuery(name + lookup, { type: 'array', items: text })),
    );
    paths[`/api/things_${n}`] = {
      get: { ...about('list'), parameters: filters },
      post: { ...about('create'), requestBody: thing },
    };
    paths[`/api/things_${n}/{id}`] = {
      parameters: [{ name: 'id', in: 'path', required: true, schema: integer }],
      get: about('get'),
      patch: { ...about('update'), requestBody: thing },
      delete: about('delete'),
    };
  }
  return documentOf(paths, schemas);
}
