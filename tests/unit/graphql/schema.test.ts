import { buildSchema, introspectionFromSchema } from 'graphql';
import { describe, expect, test } from 'vitest';
import { estimateTokens } from '../../../lib/domain/tokens.ts';
import { outcomeOf } from '../../../lib/graphql/answer.ts';
import { catalogOf, describeGraphql, parseSchema } from '../../../lib/graphql/catalog.ts';
import { buildDocument } from '../../../lib/graphql/document.ts';
import { catalogOfPage, shapeOfDocument } from '../../../lib/graphql/page-operations.ts';
import { SCHEMA } from '../../support/graphql-console.ts';

const catalogFrom = (text) => catalogOf(parseSchema(text));
const selectionOf = (text) => buildDocument(catalogFrom(text).operations[0], {}).text.replace(/\s+/g, ' ');
const many = (count, write) => Array.from({ length: count }, (_, n) => write(n)).join(' ');

test.each([
  ['query deployKeys: [Thing]', 'read'],
  ['query cancelReason: String', 'read'],
  ['query secrets: [Thing]', 'read'],
  ['query loginHistory: [Thing]', 'read'],
  ['query purgeCache: Boolean', 'confirm'],
  ['query accessToken: String', 'hidden'],
  ['query revealVariable: Thing', 'hidden'],
  ['mutation renameThing: Thing', 'write'],
  ['mutation thingDelete: Thing', 'confirm'],
  ['mutation terminateRun: Thing', 'confirm'],
  ['mutation launchRun: Thing', 'confirm'],
  ['mutation setSecret: Thing', 'confirm'],
  ['mutation revokeToken: Boolean', 'confirm'],
  ['mutation tokenCreate: Thing', 'hidden'],
  ['mutation signOut: Boolean', 'hidden'],
  ['mutation changePassword: Boolean', 'hidden'],
])('%s is %s', (definition, access) => {
  const [, kind, field] = /^(\w+) (.*)/.exec(definition);
  const root = kind === 'query' ? 'Query' : 'Mutation';
  const [operation] = catalogFrom(`type Thing { id: ID } type ${root} { ${field} }`).operations;
  expect(operation.access).toBe(access);
});

test('an introspection result gives the operations that its schema does, with or without its envelope', () => {
  const data = introspectionFromSchema(buildSchema(SCHEMA));
  const routes = (text) => catalogFrom(text).operations.map(({ route, access }) => `${access} ${route}`);
  expect(routes(JSON.stringify({ data }))).toEqual(routes(SCHEMA));
  expect(routes(JSON.stringify(data))).toContain('confirm mutation deleteJob');
});

test('a shallow introspection of a list of lists still loads', () => {
  const data = introspectionFromSchema(buildSchema('type Query { grid: [[[Int!]!]!]! }'), { typeDepth: 4 });
  expect(catalogFrom(JSON.stringify(data)).operations.map(({ route }) => route)).toEqual(['query grid']);
});

describe('the default selection', () => {
  test('leaves out what needs arguments, what is deprecated, and lists of other things', () => {
    const thing = 'id: ID, old: Int @deprecated, file(path: String!): String, parts: [Part], owner: Part';
    const part = 'id: ID, a: Int, b: Int, c: Int, d: Int';
    expect(selectionOf(`type Part { ${part} } type Thing { ${thing} } type Query { thing: Thing }`)).toBe(
      'query thing { thing { id owner { id } } }',
    );
  });

  test('is valid where members give one name two types', () => {
    const types = 'type A { id: ID, size: Int } type B { id: ID!, size: String, label: String } union AB = A | B';
    expect(selectionOf(`${types} type Query { one: AB }`)).toContain('... on A { id size } ... on B { label }');
  });

  test('asks many members through their interface, and brings the causes of errors', () => {
    const selection = selectionOf(`
      interface Event { message: String } interface Trouble { error: Fault } type Fault { message: String, cause: Fault }
      ${many(20, (n) => `type E${n} implements Event { message: String }`)}
      type Crash implements Event & Trouble { message: String, error: Fault }
      union Any = Crash ${many(20, (n) => `| E${n}`)} type Query { events: [Any] }`);
    expect(selection).toContain('... on Event { message } ... on Trouble { error { message cause { message } } }');
  });

  test('stays small, as does the description, where every type refers to every other', () => {
    const types = many(60, (n) => `type T${n} { ${many(60, (m) => `text${m}: String, link${m}: T${m}`)} }`);
    const { operations, document } = catalogFrom(`${types} type Query { start: T0 }`);
    expect(buildDocument(operations[0], {}).text.match(/\w+/g).length).toBeLessThan(400);
    expect(estimateTokens(describeGraphql(document, operations[0]))).toBeLessThan(1000);
  });
});

describe("the page's own operations", () => {
  const only = (text) => catalogOfPage([text]).operations[0];

  test.each([
    '{ jobs { id } }',
    'query Job { job(id: "j1") { id } }',
    'query A { jobs { id } } mutation B { deleteAll }',
    'subscription Live { events }',
    'SELECT 1',
  ])('%s is not kept', (text) => expect(shapeOfDocument(text)).toBeUndefined());

  test('a kept one has no comments', () => {
    expect(shapeOfDocument('query Jobs { jobs # for ops\n { id } }').text).not.toContain('ops');
  });

  test.each([
    ['query Job($id: ID!) { job(id: $id) { id } }', 'read'],
    ['mutation ListJobs { addNote }', 'confirm'],
    ['mutation Go { ...F } fragment F on Mutation { fine: login }', 'hidden'],
    ['query Me { colour: apiKey }', 'hidden'],
  ])('%s is %s', (text, access) => expect(only(text).access).toBe(access));

  test("its answer comes under the schema's names, which redaction goes by", () => {
    const operation = only('query Me { me: viewer { ...F } } fragment F on Viewer { a: password, x: token, y: token }');
    const { data } = outcomeOf(operation, { status: 'done', data: { data: { me: { a: 1, x: 2, y: 3 } } } });
    expect(data).toEqual({ password: 1, x_token: 2, y_token: 3 });
  });
});
