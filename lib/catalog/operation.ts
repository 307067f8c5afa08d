import type { Access, Effect, Outcome } from '../domain/effect.ts';
import { type JsonObject, listAt } from '../domain/json.ts';
import type { ToolResult } from '../domain/tool.ts';
import type { Paging } from './pages/next-page.ts';
import { shapeOf } from './schema.ts';

/** All that is known of an operation outside its connection. */
export interface OperationSummary {
  /** Unique in its catalog. */
  id: string;
  /** What the model calls it, in its connection's own notation: `GET /runs/{id}`, `create_issue`. */
  route: string;
  summary: string;
  description: string;
  tags: string[];
  access: Access;
  deprecated?: boolean;
}

/** A read that needs nothing but ids, as general rules see it. */
export interface PlainRead {
  route: string;
  /** Its ids, the widest first. `resource` has one spelling for a noun's singular and plural. */
  slots: { name: string; resource: string; noun: string }[];
  idsIn: 'path' | 'body';
  /** What it gives of the last id's thing, as words: "task instances". Empty where it gives that thing itself. */
  about: string;
  /** The resource of what it gives. */
  resource: string;
  /** The query parameters that it may take. */
  options: string[];
  /** A GraphQL query's part that tells of health, and the selection that asks for it. */
  health?: { about: string; fields: string };
}

export function findOperation<One extends OperationSummary>(
  operations: readonly One[],
  idOrRoute: string,
): One | undefined {
  return operations.find(({ id, route }) => id === idOrRoute || route === idOrRoute);
}

export interface SearchRequest {
  query?: string;
  tag?: string;
  kind?: 'read' | 'write';
  /** The open screen's tag, whose operations rank higher. */
  screenTag?: string;
}

/** How many of a query's matches the model is shown. */
export const SHOWN_FOR_QUERY = 10;

export interface Found {
  /** Those that this person may use, best first. */
  operations: OperationSummary[];
  /** What helps to call each of the first few, such as the names of its arguments. */
  hints?: string[];
  /** What was left out, and why. */
  notes?: string[];
}

/** The call tools' arguments, as the model wrote them. */
export type GivenCall = { operationId: string; select?: string } & JsonObject;

/** The same, checked and each in its place. */
export interface CallArguments {
  parameters?: { path?: JsonObject; query?: JsonObject; header?: JsonObject };
  body?: unknown;
}

/** A read, as the code that turns its pages knows it. */
export interface PagedRead {
  effect: Effect;
  arguments: CallArguments;
  paging: Paging;
  /** The same operation with other arguments, which are checked like the model's own. */
  with(other: CallArguments): PagedRead;
}

/** A call that has been checked, and is ready for the gate. */
export interface Call extends PagedRead {
  /** The step as a phrase, with its connection's name where that is not the page's own console. */
  title: string;
  with(other: CallArguments): Call;
  present(outcome: Outcome): ToolResult;
  /** Code may read on from page to page, to count or to save a whole list. */
  followsPages: boolean;
  /** The connection takes rows out of each page as it comes, so the server's totals are too high. */
  dropsRows?: boolean;
  /** Its results may not be saved in the workspace. */
  staysOutOfFiles?: boolean;
  /** A read that gives this list's length, if there is one that takes every filter of this call. */
  counter?(): Call | undefined;
}

/** An argument of an operation, wherever in the request it goes. */
export interface ArgumentOutline {
  name: string;
  required: boolean;
  /** Empty when any will do. */
  types: string[];
  values?: unknown[];
  isNullable?: boolean;
  place?: 'path' | 'query' | 'header' | 'body';
  /** The route of the read that finds it, where it is an id. */
  source?: string;
}

/** The fields of a schema, as arguments. */
export function outlineFields(
  document: JsonObject,
  schema: JsonObject,
  place: ArgumentOutline['place'],
): ArgumentOutline[] {
  const { properties, required } = shapeOf(document, schema);
  return [...properties].flatMap(([name, field]) => {
    const { types, keywords, nullable } = shapeOf(document, field);
    const one = {
      name,
      required: required.has(name),
      types,
      values: listAt(keywords.enum),
      isNullable: nullable,
      place,
    };
    return (place === 'header' ? one.required : !keywords.readOnly) ? one : [];
  });
}

/** The half of a connection that the tools use. None of it changes anything; the gate holds the other half. */
export interface Operations {
  search(request: SearchRequest, signal: AbortSignal): Promise<Found>;
  /** What the model reads before it calls. `part` expands what was folded. */
  describe(operationId: string, part: string | undefined, signal: AbortSignal): Promise<ToolResult>;
  /** What a guided model's call is held to. Without it the arguments are free, and go as the body. */
  outline?(route: string): ArgumentOutline[] | undefined;
  /** Throws a `Failure` for the model to fix, as when a write is asked for as a read. */
  prepare(given: GivenCall, kind: 'read' | 'write', signal: AbortSignal): Promise<Call>;
}
