import {
  type GraphQLAbstractType,
  type GraphQLNamedType,
  type GraphQLSchema,
  getNamedType,
  getNullableType,
  isAbstractType,
  isInterfaceType,
  isLeafType,
  isListType,
  isRequiredArgument,
} from 'graphql';
import { phraseOf } from '../catalog/words.ts';
import type { RootField } from './catalog.ts';
import { type Field, fieldsIn, isErrorType, revealsSecret, soundsDestructive, soundsLikeAct } from './rules.ts';

/** `whole` is the thing that was asked for, `brief` a thing that it refers to, and `error` what went wrong. */
type Detail = 'whole' | 'brief' | 'error';

interface Place {
  detail: Detail;
  /** The fields that lead here. */
  path: Field[];
}

/** Servers limit a query's depth and its size. */
const MAX_DEPTH = 6;
const MAX_FIELDS = 200;
const MAX_LEAVES: Record<Detail, number> = { whole: 40, brief: 5, error: 8 };
const FEW_MEMBERS = 6;
const MAX_MEMBERS = 16;
const SMALL_TYPE = 4;
const IDENTITY = /^(id|uuid|name|slug|title)$/;
const TELLING = /^(id|uuid|key|path|slug|title|login|username|message)$|\b(name|status|state|phase)$/;
const TROUBLE = /\b(errors?|exceptions?|causes?|failures?)$/;
const GROUPS_MUTATIONS = /(Mutations?|Ops|Operations|Actions)$/;

const isLeaf = ({ type }: Field): boolean => isLeafType(getNamedType(type));
const isList = ({ type }: Field): boolean => isListType(getNullableType(type));
const isTrouble = ({ name }: Field): boolean => TROUBLE.test(phraseOf(name));
const hasIdentity = (fields: Field[]): boolean => fields.some(({ name }) => IDENTITY.test(name));
const isTelling = ({ name }: Field): boolean => TELLING.test(phraseOf(name));

/** Members of a union may share a field's name only where they agree on its type. */
export class Claims {
  readonly #types = new Map<string, string>();

  take({ name, type }: Field): boolean {
    if (!this.#types.has(name)) this.#types.set(name, String(type));
    return this.#types.get(name) === String(type);
  }
}

/** Chooses what to ask for when the call does not say. */
export class DefaultSelection {
  readonly #schema: GraphQLSchema;
  readonly #isMutation: boolean;
  #room = MAX_FIELDS;

  constructor({ schema, kind }: RootField) {
    this.#schema = schema;
    this.#isMutation = kind === 'mutation';
  }

  /** The selection below the last field of `path`. */
  below(path: Field[], detail: Detail = 'whole'): string {
    const last = path.at(-1);
    const type = getNamedType(last?.type);
    const isGroup = this.#isMutation && last?.args.length === 0 && GROUPS_MUTATIONS.test(type?.name ?? '');
    return (type && !isGroup && this.#of(type, { detail, path })) || '__typename';
  }

  /** A fragment for each error among the members, so that a refusal always brings its reason. */
  errorsOf(type: GraphQLAbstractType, path: Field[], claims: Claims): string[] {
    const errors = this.#schema.getPossibleTypes(type).filter(isErrorType);
    return this.#fragments(errors.slice(0, MAX_MEMBERS), { detail: 'error', path }, claims);
  }

  #of(type: GraphQLNamedType, place: Place): string {
    const claims = new Claims();
    if (!isAbstractType(type)) return this.#fields(type, place, claims);
    const results = this.#schema.getPossibleTypes(type).filter((member) => !isErrorType(member));
    const own = isInterfaceType(type) ? this.#fields(type, place, claims) : '';
    const isCovered = own !== '' && (place.detail !== 'whole' || results.length > FEW_MEMBERS);
    const fragments = this.#fragments(isCovered ? [] : this.#standingFor(results), place, claims);
    const errors =
      place.path.length === 1 || isList(place.path.at(-1) as Field) ? this.errorsOf(type, place.path, claims) : [];
    return ['__typename', own, ...fragments, ...errors].filter(Boolean).join(' ');
  }

  /** Many members are asked for through the interface that most share, and through any that holds an error. */
  #standingFor(members: ReturnType<GraphQLSchema['getPossibleTypes']>): readonly GraphQLNamedType[] {
    if (members.length <= FEW_MEMBERS) return members;
    const shared = Map.groupBy(
      members.flatMap((member) => member.getInterfaces()),
      (one) => one,
    );
    const [widest, ...others] = [...shared].sort(([, a], [, b]) => b.length - a.length).map(([one]) => one);
    const rest = members.filter((member) => !widest || !member.getInterfaces().includes(widest));
    const troubled = others.filter((one) => fieldsIn(one).some(isTrouble));
    return [...(widest ? [widest] : []), ...troubled, ...rest].slice(0, MAX_MEMBERS);
  }

  #fragments(types: readonly GraphQLNamedType[], place: Place, claims: Claims): string[] {
    return types.flatMap((type) => {
      const fields = this.#fields(type, place, claims);
      return fields ? `... on ${type.name} { ${fields} }` : [];
    });
  }

  #usable(type: GraphQLNamedType, { path }: Place): Field[] {
    const roots: unknown[] = [this.#schema.getQueryType(), this.#schema.getMutationType()];
    const holder = `${type.name} ${path.at(-1)?.name}`;
    const mayAct = this.#isMutation ? soundsLikeAct : soundsDestructive;
    return fieldsIn(type).filter(
      (field) =>
        !roots.includes(type) &&
        !field.deprecationReason &&
        !field.args.some(isRequiredArgument) &&
        !(this.#isMutation && field.args.length > 0) &&
        !revealsSecret(holder, field) &&
        // The list in a bulk answer is named after its act: `stopResults`.
        (!mayAct(field.name) || /Results$/.test(field.name)),
    );
  }

  /** How much of a field that has fields of its own is worth having here. */
  #detailOf(field: Field, siblings: Field[], { detail, path }: Place): Detail | undefined {
    const type = getNamedType(field.type);
    const sameType = (other: Field): boolean => getNamedType(other.type) === type;
    if (path.length >= MAX_DEPTH) return undefined;
    if (isTrouble(field)) {
      const hasChain = !isList(field) && siblings.some((one) => sameType(one) && isList(one));
      const isRepeated =
        path.filter(sameType).length > 1 || (detail === 'error' && path.some((one) => sameType(one) && isList(one)));
      return hasChain || isRepeated || detail === 'brief' ? undefined : 'error';
    }
    if (detail !== 'whole' || path.some(sameType)) return undefined;
    if (field.name === 'edges' && siblings.some(({ name }) => name === 'nodes')) return undefined;
    // What has no name of its own only wraps the things that were asked for, as a connection does.
    if (!hasIdentity(siblings)) return 'whole';
    if (field.args.length > 0 || type.name.endsWith('Connection')) return undefined;
    const inner = fieldsIn(type);
    if (inner.length > 0 && inner.length <= SMALL_TYPE && inner.every(isLeaf)) return 'whole';
    return isList(field) || inner.length === 0 ? undefined : 'brief';
  }

  #fields(type: GraphQLNamedType, given: Place, claims: Claims): string {
    const usable = this.#usable(type, given);
    // What a mutation changed is read back by a query, and each field more is one more that can fail after the change.
    const isChanged = this.#isMutation && given.detail === 'whole' && hasIdentity(usable);
    const place: Place = isChanged ? { ...given, detail: 'brief' } : given;
    const { detail, path } = place;
    const [telling, others] = [true, false].map((is) => usable.filter((one) => isLeaf(one) && isTelling(one) === is));
    const isScarce = detail === 'brief' || (this.#room <= 0 && detail !== 'error');
    const leaves = [...(telling ?? []), ...(isScarce ? [] : (others ?? []))]
      .slice(0, MAX_LEAVES[detail])
      .filter((field) => claims.take(field));
    this.#room -= leaves.length;
    const nested = usable.flatMap((field) => {
      const inner = !isLeaf(field) && this.#detailOf(field, usable, place);
      if (!inner || (this.#room <= 0 && field.name !== 'pageInfo') || !claims.take(field)) return [];
      const selection = this.#of(getNamedType(field.type), { detail: inner, path: [...path, field] });
      return selection ? `${field.name} { ${selection} }` : [];
    });
    return [...leaves.map(({ name }) => name), ...nested].join(' ');
  }
}
