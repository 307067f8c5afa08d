import type { CallArguments } from '../../../catalog/operation.ts';
import { findList } from '../../../catalog/results/find-list.ts';
import { fieldsOf, shapeOf } from '../../../catalog/schema.ts';
import type { Outcome } from '../../../domain/effect.ts';
import { Failure } from '../../../domain/failure.ts';
import { entriesIn, type JsonObject, objectAt } from '../../../domain/json.ts';
import { isJsonType } from '../../../openapi/media-type.ts';
import type { Operation } from '../../../openapi/operation.ts';
import { TELLS_OF_IMPERSONATION } from '../../../openapi/request/headers.ts';
import type { ConsoleSession } from '../session.ts';

/** What a run may reach of a console. `project` is empty outside any project, and where there are none. */
export interface Reach {
  session: ConsoleSession;
  project: string;
}

const REVEALS =
  /^(?:(?:include|show|with|reveal|expose|return|decrypt)(?:secret|password|credential|sensitive)\w*|reveal\w*|unmask\w*|unredact\w*|decrypt|withdecryption)$/;
const IMPERSONATES = /^x?(?:sudo|impersonat\w+|actas|actasuser|asuser|onbehalfof|switchuser)$/;
const OVERRIDES_METHOD = /^(?:_method|x.?http.?method(?:.?override)?)$/i;

/** Servers differ in what they take for one name, so case, escapes, brackets and separators all fall away. */
function bare(name: string): string {
  const decoded = name.replace(/%(?:25)*([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return decoded
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\[\d*\]|[^a-z\d]/g, '');
}

const isListed = ({ profile }: ConsoleSession, name: string): boolean =>
  profile?.forbiddenParameters.some((one) => bare(one) === bare(name)) ?? false;

export function isForbidden(session: ConsoleSession, name: string): boolean {
  const plain = bare(name);
  return isListed(session, name) || REVEALS.test(plain) || IMPERSONATES.test(plain) || OVERRIDES_METHOD.test(name);
}

/** The objects below a body's top level for which the schema declares `sudo` as a setting, such as a user's right. */
function* sudoHolders(document: JsonObject, schema: unknown, value: unknown, isNested = false): Generator<object> {
  if (!schema || typeof value !== 'object' || value === null) return;
  const shape = shapeOf(document, objectAt(schema));
  if (Array.isArray(value)) {
    for (const item of value) yield* sudoHolders(document, shape.keywords.items, item, isNested);
    return;
  }
  const fields = fieldsOf(document, shape);
  const sudo = isNested && fields.get('sudo');
  if (sudo && !TELLS_OF_IMPERSONATION.test(String(shapeOf(document, sudo).keywords.description))) yield value;
  for (const [name, inner] of Object.entries(value)) {
    yield* sudoHolders(document, fields.get(name) ?? shape.keywords.additionalProperties, inner, true);
  }
}

/** `body` is the part of `call` that goes in the operation's body. */
export function refuseForbidden(session: ConsoleSession, operation: Operation, call: unknown, body: unknown): void {
  // A form's encoding can lift a nested field to the top.
  const schema = operation.body && isJsonType(operation.body.mediaType) && operation.body.schema;
  refuseNames(session, call, new Set(sudoHolders(session.catalog.document, schema, body)));
}

/** `settings` are the objects in `call` whose `sudo` is only a setting. */
export function refuseNames(session: ConsoleSession, call: unknown, settings: ReadonlySet<object> = new Set()): void {
  for (const { name, holder } of entriesIn(call)) {
    if (name === 'sudo' && settings.has(holder) && !isListed(session, name)) continue;
    // Many servers read `options[sudo]` and `options.sudo` as nested names.
    if ([name, ...name.split(/[.[\]]/)].some((part) => isForbidden(session, part))) {
      const why = 'The copilot never reveals secrets, acts as someone else or changes a request’s method';
      throw new Failure('refused', `${why}, so "${name}" is refused. Nothing was sent.`);
    }
  }
}

const isForeign = (id: unknown, project: string): boolean =>
  (typeof id === 'string' || typeof id === 'number') && String(id) !== project;

export class OutsideProject extends Failure {
  constructor({ project }: Reach) {
    const here = project ? `This conversation is in project ${project}` : 'This conversation is outside any project';
    super('refused', `${here} and cannot reach another. The person can open that project and ask there.`);
  }
}

/** A header puts `X-` before the name. */
const namesProject = (name: string, parameter: string): boolean =>
  [name, name.replace(/^x-/i, '')].some((one) => bare(one) === bare(parameter));

export function refuseOtherProjects(reach: Reach, call: unknown): void {
  const parameter = reach.session.profile?.project?.parameter;
  if (!parameter) return;
  for (const { name, value } of entriesIn(call)) {
    if (namesProject(name, parameter) && [value].flat().some((id) => isForeign(id, reach.project))) {
      throw new OutsideProject(reach);
    }
  }
}

/** A call that leaves the project out would reach all of them, so the open one is filled in. */
export function withProject({ session, project }: Reach, operation: Operation, call: CallArguments): CallArguments {
  const name = session.profile?.project?.parameter;
  if (!name || !project) return call;
  const own = operation.parameters.find((one) =>
    one.in === 'header' ? namesProject(one.name, name) : one.name === name,
  );
  if (own && own.in !== 'cookie') {
    return {
      ...call,
      parameters: { ...call.parameters, [own.in]: { ...call.parameters?.[own.in], [own.name]: project } },
    };
  }
  const inBody = shapeOf(session.catalog.document, operation.body?.schema ?? {}).properties.has(name);
  return inBody && operation.method !== 'PATCH' ? { ...call, body: { [name]: project } } : call;
}

/** A thing's own id does not say which project it is in, but the console's answer does. */
export function withinProject(reach: Reach, outcome: Outcome): Outcome {
  const name = reach.session.profile?.project?.parameter;
  if (!name) return outcome;
  const belongs = (thing: unknown): boolean => !isForeign(objectAt(thing)[name], reach.project);
  if (!belongs(outcome.data)) throw new OutsideProject(reach);
  const items = findList(outcome.data)?.items ?? [];
  return items.every(belongs) ? outcome : { ...outcome, data: items.filter(belongs), total: undefined };
}
