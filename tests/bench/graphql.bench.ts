import { buildSchema, introspectionFromSchema } from 'graphql';
import { catalogOf, parseSchema, searchGraphql } from '../../lib/graphql/catalog.ts';
import { timeOf } from './catalog.bench.ts';

const THINGS = 1000;

/** Five types and three root fields for each thing, and each thing refers to the next. */
function introspectionOf(things) {
  const each = (write) => Array.from({ length: things }, (_, n) => write(n, (n + 1) % things)).join('\n');
  const types = each(
    (n, next) => `
      enum State${n} { RUNNING STOPPED FAILED }
      "A thing of kind ${n}."
      type Thing${n} { id: ID!, name: String!, state: State${n}!, size: Int, createdAt: String, next: Thing${next} }
      type Things${n} { nodes: [Thing${n}!]!, totalCount: Int! }
      union Result${n} = Thing${n} | NotFoundError
      input Change${n} { id: ID!, name: String, state: State${n} }`,
  );
  const queries = each((n) => `thing${n}(id: ID!): Result${n}!, things${n}(first: Int, after: String): Things${n}!`);
  const mutations = each((n) => `updateThing${n}(input: Change${n}!): Result${n}!`);
  const roots = `type NotFoundError { message: String! } type Query { ${queries} } type Mutation { ${mutations} }`;
  return JSON.stringify(introspectionFromSchema(buildSchema(types + roots)));
}

export async function run() {
  const [small, large] = [introspectionOf(THINGS / 10), introspectionOf(THINGS)];
  const load = (text) => catalogOf(parseSchema(text));
  const search = (text) => searchGraphql(load(text), { query: 'update a thing' });
  const cold = timeOf(() => load(large));
  return [
    { measure: 'load time, ten times the types', value: cold / timeOf(() => load(small), 10), atMost: 12 },
    {
      measure: 'load and first search, ten times the types',
      value: timeOf(() => search(large)) / timeOf(() => search(small), 10),
      atMost: 12,
    },
    { measure: `load of ${THINGS * 5} types, ms`, value: cold },
  ];
}
