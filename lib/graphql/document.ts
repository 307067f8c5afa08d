import {
  type DocumentNode,
  type FieldNode,
  type GraphQLNamedType,
  getNamedType,
  isAbstractType,
  isLeafType,
  isRequiredArgument,
  Kind,
  parse,
  print,
  type SelectionNode,
  validate,
  valueFromASTUntyped,
} from 'graphql';
import { unknownKey } from '../catalog/arguments/check-value.ts';
import { refuseCall } from '../catalog/arguments/place-arguments.ts';
import { Failure, toProblem } from '../domain/failure.ts';
import type { JsonObject } from '../domain/json.ts';
import { type RootField, resultsOf } from './catalog.ts';
import { Claims, DefaultSelection } from './default-selection.ts';
import { accessOf, type Field, fieldsIn, revealsSecret, soundsDestructive, soundsLikeAct } from './rules.ts';

export interface BuiltDocument {
  text: string;
  /** The arguments that the selection itself gives, which the same rules apply to as to the call's. */
  innerArguments: JsonObject[];
  /** Fields in a mutation's selection that may be changes of their own. */
  innerActs: string[];
  droppedAliases: boolean;
}

const MAX_TOKENS = 2000;
const MAX_DEPTH = 12;
/** How a mutation's own result says that it did not work. */
const VERDICT = /^(ok|success|(user|api)?[eE]rrors?)$/;
const PAGING = /^(hasMore|cursor|next(Cursor|PageToken))$/;
const ONLY_FIELDS = 'fields takes only the fields of this one result, such as "id name owner { name }".';

function parseSelection({ route, name, field }: RootField, fields: string): readonly SelectionNode[] {
  let document: DocumentNode;
  try {
    document = parse(fields.trimStart().startsWith('{') ? fields : `{${fields}\n}`, { maxTokens: MAX_TOKENS });
  } catch (error) {
    refuseCall(route, [`fields: ${toProblem(error).message}`, ONLY_FIELDS]);
  }
  const [only, ...others] = document.definitions;
  if (only?.kind !== Kind.OPERATION_DEFINITION || others.length > 0) refuseCall(route, [ONLY_FIELDS]);
  const { selections } = only.selectionSet;
  const [first] = selections;
  const isOwn = fieldsIn(getNamedType(field.type)).some((one) => one.name === name);
  const repeatsRoot = selections.length === 1 && first?.kind === Kind.FIELD && first.name.value === name && !isOwn;
  if (!repeatsRoot) return selections;
  if (first.arguments?.length) refuseCall(route, ['Arguments go in body.', ONLY_FIELDS]);
  return first.selectionSet?.selections ?? selections;
}

/**
 * Writes a selection anew from the schema's own names, so that nothing of its text reaches the console unread. An alias
 * is dropped: results are redacted by the names of their fields.
 */
class SelectionWriter {
  readonly found: Omit<BuiltDocument, 'text'> = { innerArguments: [], innerActs: [], droppedAliases: false };
  readonly #operation: RootField;
  readonly #defaults: DefaultSelection;

  constructor(operation: RootField) {
    this.#operation = operation;
    this.#defaults = new DefaultSelection(operation);
  }

  /** The braces after the last field of `path`, or nothing after a scalar. */
  after(path: Field[], selections: readonly SelectionNode[] | undefined): string {
    const last = path.at(-1) as Field;
    const type = getNamedType(last.type);
    if (isLeafType(type)) return selections && path.length > 1 ? this.#refuse(`${last.name} has no fields.`) : '';
    if (path.length > MAX_DEPTH) this.#refuse(`it is more than ${MAX_DEPTH} levels deep.`);
    if (!selections) return ` { ${this.#defaults.below(path)} }`;
    const claims = new Claims();
    const written = this.#selections(type, path, selections, claims);
    const errors = isAbstractType(type) ? ['__typename', ...this.#defaults.errorsOf(type, path, claims)] : [];
    return ` { ${[written, ...errors].join(' ')} }`;
  }

  #refuse(problem: string): never {
    refuseCall(this.#operation.route, [`fields: ${problem}`]);
  }

  #selections(type: GraphQLNamedType, path: Field[], nodes: readonly SelectionNode[], claims: Claims): string {
    const written = nodes.map((node) => this.#selection(type, path, node, claims));
    const asked = new Set(nodes.flatMap((node) => (node.kind === Kind.FIELD ? node.name.value : [])));
    const isNeeded = (name: string): boolean =>
      // A value is known for a secret by the name beside it.
      (/^(name|key)$/.test(name) && asked.has('value')) ||
      (name === 'pageInfo' && (asked.has('edges') || asked.has('nodes'))) ||
      ((VERDICT.test(name) || PAGING.test(name)) && path.length === 1);
    const holder = `${type.name} ${path.at(-1)?.name}`;
    const added = fieldsIn(type)
      .filter((field) => !asked.has(field.name) && isNeeded(field.name) && !field.args.some(isRequiredArgument))
      .filter((field) => !revealsSecret(holder, field) && claims.take(field))
      .map((field) => field.name + this.after([...path, field], undefined));
    return [...written, ...added].join(' ');
  }

  #selection(type: GraphQLNamedType, path: Field[], node: SelectionNode, claims: Claims): string {
    const { schema } = this.#operation;
    if (node.kind === Kind.FRAGMENT_SPREAD) this.#refuse('write a fragment in place, as "... on Type { id }".');
    if (node.directives?.length) this.#refuse('directives cannot be used.');
    if (node.kind === Kind.INLINE_FRAGMENT) {
      const name = node.typeCondition?.name.value ?? type.name;
      const members = resultsOf(schema, type).map((member) => member.name);
      const inner = schema.getType(name) ?? this.#refuse(unknownKey(type.name, name, members));
      return `... on ${name} { ${this.#selections(inner, path, node.selectionSet.selections, claims)} }`;
    }
    const name = node.name.value;
    this.found.droppedAliases ||= node.alias !== undefined;
    if (name === '__typename') return name;
    const field = fieldsIn(type).find((one) => one.name === name);
    if (field) {
      claims.take(field);
      return this.#field(type, [...path, field], node);
    }
    // A field of a union's member is asked of each member that has it.
    const members = resultsOf(schema, type);
    const having = members.filter((member) => fieldsIn(member).some((one) => one.name === name));
    if (having.length === 0) {
      const known = members.flatMap((member) => fieldsIn(member).filter((one) => !revealsSecret(member.name, one)));
      this.#refuse(unknownKey(type.name, name, [...new Set(known.map((one) => one.name))]));
    }
    return having.map((one) => `... on ${one.name} { ${this.#selections(one, path, [node], claims)} }`).join(' ');
  }

  #field(type: GraphQLNamedType, path: Field[], node: FieldNode): string {
    const { schema, kind } = this.#operation;
    const [above, field] = path.slice(-2) as [Field, Field];
    const { name } = field;
    const given = node.arguments ?? [];
    const isRoot = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()].some(
      (root) => root === type,
    );
    if (isRoot) this.#refuse(`${name} is an operation of its own. Call it by itself.`);
    if (revealsSecret(`${type.name} ${above.name}`, field)) {
      throw new Failure('refused', `The copilot never reveals secrets, so "${name}" is refused. Nothing was sent.`);
    }
    const mayAct =
      kind === 'mutation' ? soundsLikeAct(name) || given.length > 0 : soundsDestructive(name) && field.args.length > 0;
    if (mayAct && (kind === 'query' || accessOf(kind, field) === 'hidden'))
      this.#refuse(`${name} cannot be used here.`);
    const written = given.length > 0 ? `${name}(${given.map((one) => print(one)).join(', ')})` : name;
    if (mayAct) this.found.innerActs.push(written);
    this.found.innerArguments.push(
      Object.fromEntries(given.map((one) => [one.name.value, valueFromASTUntyped(one.value)])),
    );
    return written + this.after(path, node.selectionSet?.selections);
  }
}

/** One operation with one root field. The values of `body` go as variables, so none of them is ever read as GraphQL. */
export function buildDocument(operation: RootField, body: JsonObject, fields?: string): BuiltDocument {
  const { schema, kind, name, field, route } = operation;
  const given = field.args.filter((one) => Object.hasOwn(body, one.name));
  const list = (parts: string[]): string => (parts.length > 0 ? `(${parts.join(', ')})` : '');
  const variables = list(given.map((one) => `$${one.name}: ${one.type}`));
  const call = name + list(given.map((one) => `${one.name}: $${one.name}`));
  const writer = new SelectionWriter(operation);
  const selection = writer.after([field], fields?.trim() ? parseSelection(operation, fields) : undefined);
  const document = parse(`${kind} ${name}${variables} { ${call}${selection} }`);
  const problems = validate(schema, document).map(
    ({ message }) => `fields: ${message.replace(/Use different aliases.*/, 'Ask for one of them in each call.')}`,
  );
  if (problems.length > 0) refuseCall(route, problems);
  return { text: print(document), ...writer.found };
}
