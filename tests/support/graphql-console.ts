import { buildSchema, graphql } from 'graphql';
import { sendJson, serve } from './serve.ts';

export const TOKEN = 'tangerine-walrus-umbrella';

export const SCHEMA = `
  scalar Upload
  enum Status { RUNNING STOPPED FAILED }
  interface Error { message: String! }
  type JobNotFound implements Error { message: String! }
  type Busy implements Error { message: String! }
  type Person { id: ID!, name: String!, apiToken: String }
  type Variable { name: String!, value: String }
  type Secret { name: String!, value: String }
  type Job {
    id: ID!, name: String!, status: Status!, replicas: Int!, owner: Person!, env: [Variable!]!
    secrets: [Secret!]!, config(revealSecrets: Boolean): String, health: String!
  }
  union JobOrError = Job | JobNotFound
  union StopResult = Job | Busy | JobNotFound
  type JobEdge { cursor: String!, node: Job! }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type JobConnection { edges: [JobEdge!]!, pageInfo: PageInfo! }
  type UserError { message: String! }
  type UpdatePayload { job: Job, userErrors: [UserError!]!, query: Query }
  type StopResults { results: [StopResult!]! }
  type AdminOps { purgeAll: Boolean, deleteJob(id: ID!): Boolean }
  type Viewer { name: String!, mutation: Mutation }
  input UpdateJob { id: ID!, replicas: Int }
  input Registry { host: String!, password: String! }
  type Line { level: String!, message: String! }
  type Log { lines: [Line!]!, cursor: String!, hasMore: Boolean! }
  type Query {
    logsForJob(id: ID!, afterCursor: String, limit: Int): Log!
    "Get one job."
    job(id: ID!): JobOrError!
    "List the jobs."
    jobs(first: Int, after: String): JobConnection!
    viewer: Viewer!
    broken: String
    apiKey: String
  }
  type Mutation {
    stopJob(id: ID!): StopResult!
    stopJobs(ids: [ID!]!): StopResults!
    updateJob(input: UpdateJob!): UpdatePayload!
    deleteJob(id: ID!): Boolean!
    launchJob(name: String!): Job!
    addNote(text: String!): Boolean!
    addRegistry(input: Registry!): Boolean!
    admin: AdminOps!
    login(name: String!, password: String!): String
    createApiToken(name: String!): Person
    attach(file: Upload!): Boolean
  }
`;

/** A console with only GraphQL, unless it is given an OpenAPI `document` too. `changes` lists the mutations that ran. */
export async function startGraphqlConsole({ path = '/graphql', introspection = true, document = undefined } = {}) {
  const schema = buildSchema(SCHEMA);
  const changes = [];
  const jobOf = (number) => ({
    __typename: 'Job',
    id: `j${number}`,
    name: `export-${number}`,
    status: 'RUNNING',
    replicas: 1,
    owner: { id: 'p1', name: 'ops', apiToken: TOKEN },
    env: [{ name: 'DB_PASSWORD', value: TOKEN }],
    secrets: [{ name: 'db', value: TOKEN }],
    health() {
      if (number === 13) throw new Error('The probe is down.');
      return 'fine';
    },
  });
  const jobs = new Map(Array.from({ length: 120 }, (_, index) => [`j${index + 1}`, jobOf(index + 1)]));
  const log = Array.from({ length: 349 }, (_, index) => ({ level: 'INFO', message: `Copied part ${index}` }));
  log.push({ level: 'ERROR', message: 'OSError: the disk is full' });
  const missing = (id) => ({ __typename: 'JobNotFound', message: `No job ${id}.` });
  const stop = (id) => {
    if (id === 'j2') return { __typename: 'Busy', message: 'It is being moved.' };
    // The third says yes and does nothing.
    return jobs.has(id) ? Object.assign(jobs.get(id), id !== 'j3' && { status: 'STOPPED' }) : missing(id);
  };
  const noted = (resolvers) =>
    Object.fromEntries(
      Object.entries(resolvers).map(([name, resolve]) => [
        name,
        (values) => {
          changes.push({ name, ...JSON.parse(JSON.stringify(values)) });
          return resolve(values);
        },
      ]),
    );
  const mutations = noted({
    stopJob: ({ id }) => stop(id),
    stopJobs: ({ ids }) => ({ results: ids.map(stop) }),
    updateJob: ({ input }) =>
      input.replicas > 9
        ? { userErrors: [{ message: 'At most 9 replicas.' }] }
        : { job: Object.assign(jobs.get(input.id), input), userErrors: [] },
    deleteJob: ({ id }) => jobs.delete(id),
    launchJob: () => jobs.get('j13'),
    addNote: () => true,
    addRegistry: () => true,
    login: () => TOKEN,
  });
  const rootValue = {
    ...mutations,
    admin: noted({ purgeAll: () => true, deleteJob: ({ id }) => jobs.delete(id) }),
    job: ({ id }) => jobs.get(id) ?? missing(id),
    jobs({ first, after = '0' }) {
      if (!first) throw new Error('Give first.');
      const end = Number(after) + first;
      const edges = [...jobs.values()].slice(Number(after), end).map((node) => ({ cursor: node.id, node }));
      return { edges, pageInfo: { hasNextPage: end < jobs.size, endCursor: String(end) } };
    },
    logsForJob({ afterCursor = '0', limit = 100 }) {
      const end = Number(afterCursor) + limit;
      return { lines: log.slice(Number(afterCursor), end), cursor: String(end), hasMore: end < log.length };
    },
    viewer: { name: 'ops', mutation: mutations },
    broken() {
      throw new Error('The database is away.');
    },
    apiKey: TOKEN,
  };
  const server = await serve(async ({ method, url }, body, response) => {
    const { pathname } = new URL(url, 'http://console');
    if (document && pathname === '/openapi.json') return sendJson(response, document);
    if (pathname === '/teams') return sendJson(response, [{ id: 't1', name: 'platform' }]);
    if (pathname !== path) return response.writeHead(200, { 'content-type': 'text/html' }).end('<html></html>');
    if (method !== 'POST') return sendJson(response, { errors: [{ message: 'Use POST.' }] }, 405);
    const { query: source, variables: variableValues } = JSON.parse(body);
    if (!introspection && source.includes('__schema'))
      return sendJson(response, { errors: [{ message: 'Off.' }] }, 400);
    sendJson(response, await graphql({ schema, source, rootValue, variableValues }));
  });
  return { ...server, changes, jobs };
}
