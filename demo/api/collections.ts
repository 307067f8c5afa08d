import { z } from '@hono/zod-openapi';
import { type Kind, moment, type Project, records, type Shown, type Stored } from '../records.ts';
import { resources } from '../resources.ts';
import { add, type Call, find, type Operation, operation, refuse } from './operation.ts';

type Field<K extends Kind> = keyof Shown<K> & string;

export interface Collection<K extends Kind> {
  filters?: Field<K>[];
  /** Too long for a list. */
  details?: Field<K>[];
  /** The fields that create and update take. With none, the collection has neither. */
  editable?: Field<K>[];
  deletable?: boolean;
  defaults?: Partial<Stored<K>>;
  afterDelete?(project: Project, id: string): void;
}

export const period = {
  since: moment.optional().describe('Created at or after.'),
  until: moment.optional().describe('Created before.'),
};

const REFERENCES: Record<string, Kind> = { agentId: 'agents', knowledgeBaseId: 'knowledgeBases' };

export function matching<Row extends { createdAt: string }>(rows: Row[], filter: Record<string, unknown>): Row[] {
  const { since, until, ...equal } = filter;
  const [from, to] = [since, until].map((bound) => Date.parse(String(bound)));
  return rows.filter((row) => {
    const created = Date.parse(row.createdAt);
    if ((from && created < from) || (to && created >= to)) return false;
    return Object.entries(equal).every(([field, value]) => row[field as keyof Row] === value);
  });
}

function pascalCase(words: string): string {
  return words.toLowerCase().replace(/(?:^|[ -])(.)/g, (_, letter: string) => letter.toUpperCase());
}

function mask(fields: string[]): Record<string, true> {
  return Object.fromEntries(fields.map((field) => [field, true]));
}

function checkReferences(project: Project, fields: Record<string, unknown>): void {
  for (const [field, kind] of Object.entries(REFERENCES)) {
    if (field in fields) find(project, kind, String(fields[field]));
  }
}

/** List and get, and where the collection allows them create, update and delete. */
export function collection<K extends Kind>(kind: K, options: Collection<K> = {}): Operation[] {
  const { filters = [], details = [], editable, deletable = Boolean(editable), defaults, afterDelete } = options;
  const { path, noun, title, idName, readers, writers } = resources[kind];
  const schema: z.ZodObject = records[kind];
  const name = pascalCase(noun);
  const one = `/${path}/{${idName}}` as const;
  const fields = schema.pick(mask(editable ?? [])).strict();
  const opened = (call: Call<unknown, unknown>) => find(call.project, kind, call.path[idName]);
  const list = operation({
    id: `list${pascalCase(path)}`,
    route: `GET /${path}`,
    summary: `List ${title.toLowerCase()}, newest first`,
    roles: readers,
    query: z.object({
      ...schema.pick(mask(filters)).partial().shape,
      ...period,
      limit: z.coerce.number().int().min(1).max(500).default(50),
      offset: z.coerce.number().int().min(0).default(0),
    }),
    returns: z.object({ total: z.int(), items: z.array(schema.omit(mask(details))) }),
    handle({ project, query: { limit, offset, ...filter } }) {
      const rows = matching<Shown<Kind>>(project[kind], filter);
      return { total: rows.length, items: rows.slice(offset, offset + limit) };
    },
  });
  const get = operation({
    id: `get${name}`,
    route: `GET ${one}`,
    summary: `Get one ${noun}`,
    roles: readers,
    returns: schema,
    handle: opened,
  });
  const create = operation({
    id: `create${name}`,
    route: `POST /${path}`,
    summary: `Create ${noun}`,
    roles: writers,
    body: fields,
    returns: schema,
    handle({ project, body }) {
      checkReferences(project, body);
      const words = String(body.name).match(/[\p{L}\p{N}]+/gu) ?? refuse(400, 'name: needs a letter or a digit.');
      const record: object = { ...defaults, ...body, id: words.join('-').toLowerCase() };
      return add(project, kind, record as Stored<K>);
    },
  });
  const update = operation({
    id: `update${name}`,
    route: `PATCH ${one}`,
    summary: `Update ${noun}`,
    roles: writers,
    body: fields.partial(),
    returns: schema,
    handle(call) {
      checkReferences(call.project, call.body);
      return Object.assign(opened(call), call.body);
    },
  });
  const remove = operation({
    id: `delete${name}`,
    route: `DELETE ${one}`,
    summary: `Delete ${noun}`,
    roles: writers,
    returns: z.object({ deleted: z.string() }),
    handle(call) {
      const { id } = opened(call);
      Object.assign(call.project, { [kind]: call.project[kind].filter((record) => record.id !== id) });
      afterDelete?.(call.project, id);
      return { deleted: id };
    },
  });
  return [list, get, ...(editable ? [create, update] : []), ...(deletable ? [remove] : [])];
}

interface Action<K extends Kind, Body> extends Partial<Pick<Operation<unknown, Body>, 'body' | 'roles'>> {
  /** The statuses in which it is possible. */
  from?: string[];
  change(record: Stored<K>, call: Call<unknown, Body>): Partial<Stored<K>>;
}

/** A POST that changes one record, such as cancelling a run. */
export function action<K extends Kind, Body>(kind: K, verb: string, options: Action<K, Body>): Operation {
  const { path, noun, idName, writers } = resources[kind];
  const { from, body, roles = writers, change } = options;
  return operation({
    id: verb + pascalCase(noun),
    route: `POST /${path}/{${idName}}/${verb}`,
    summary: `${pascalCase(verb)} ${noun}`,
    roles,
    body,
    returns: records[kind],
    handle(call) {
      const record = find(call.project, kind, call.path[idName]);
      if (from && 'status' in record && !from.includes(record.status)) {
        refuse(409, `Cannot ${verb} the ${noun} "${record.id}": its status is ${record.status}.`);
      }
      return Object.assign(record, change(record, call));
    },
  });
}
