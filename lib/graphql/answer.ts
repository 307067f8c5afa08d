import { getNamedType, isAbstractType } from 'graphql';
import { isEmpty } from '../catalog/results/fields.ts';
import type { Outcome } from '../domain/effect.ts';
import { isJsonObject, listAt, objectAt, ownField, textAt, textsAt } from '../domain/json.ts';
import { type GraphqlOperation, resultsOf } from './catalog.ts';
import { withoutAliases } from './page-operations.ts';
import { isErrorType, namesError } from './rules.ts';

const COMPLAINT = /^(user|api)?errors?$/i;
const MAX_ERRORS = 5;

/** Whether a value is the member of a union that stands for an error. */
export function isErrorMember(operation: GraphqlOperation, value: unknown): boolean {
  const name = textAt(objectAt(value).__typename);
  const type = operation.source === 'schema' ? operation.schema.getType(name) : undefined;
  return type ? isErrorType(type) : namesError(name);
}

function isRefusal(operation: GraphqlOperation, value: unknown): boolean {
  if (operation.source === 'page') return isErrorMember(operation, value);
  const type = getNamedType(operation.field.type);
  // A query for errors, whose every member is one, has merely found one.
  const hasResults = isAbstractType(type) && !resultsOf(operation.schema, type).some(isErrorType);
  return (hasResults || operation.kind === 'mutation') && isErrorMember(operation, value);
}

function messagesIn(errors: unknown): string {
  const texts = [errors].flat().map((one) => textAt(objectAt(one).message) || textAt(one) || JSON.stringify(one));
  return [...new Set(texts)].slice(0, MAX_ERRORS).join(' ');
}

/** What a result's own fields say went wrong. The `error` of a thing with an id, such as a run, is only data. */
function complaintIn({ kind }: GraphqlOperation, value: unknown): string | undefined {
  if (!isJsonObject(value) || 'id' in value) return undefined;
  const filled = Object.entries(value).filter(([name, inner]) => name !== '__typename' && !isEmpty(inner));
  const errors = filled.find(([name, inner]) => COMPLAINT.test(name) && inner !== false)?.[1];
  if (kind === 'query') return errors && filled.length === 1 && !Array.isArray(errors) ? messagesIn(errors) : undefined;
  if (errors) return messagesIn(errors);
  const isDenied = value.ok === false || value.success === false;
  return isDenied ? textAt(value.message) || 'The console says that it did not succeed.' : undefined;
}

/** What an HTTP answer comes to. `data` is the root field's own value. */
export function outcomeOf(operation: GraphqlOperation, answer: Outcome): Outcome {
  const { status, httpStatus } = answer;
  const { data: given, errors } = objectAt(answer.data);
  const isRead = operation.access === 'read';
  if (given === undefined && isEmpty(errors)) {
    if (status !== 'done') return { status, httpStatus, data: answer.data };
    return { status: isRead ? 'failed' : 'unknown', data: 'The console did not answer in GraphQL.' };
  }
  const whole = operation.source === 'page' ? withoutAliases(operation, given) : given;
  const [root = '', ...others] = operation.source === 'page' ? operation.roots : [operation.name];
  const isOne = others.length === 0 && Object.hasOwn(objectAt(whole), root);
  const data = (isOne ? ownField(whole, root) : whole) ?? null;
  const http = status === 'done' ? {} : { httpStatus };
  if (!isEmpty(errors) || status !== 'done') {
    // An error below the root field comes after the mutation itself has run.
    const paths = listAt(errors).map((one) => textsAt(objectAt(one).path).slice(1).join('.'));
    const failedFields = [...new Set(paths)].filter(Boolean).slice(0, MAX_ERRORS);
    const hasRun = !isEmpty(data) || failedFields.length > 0;
    return {
      ...http,
      status: status === 'unknown' || (hasRun && !isRead) ? 'unknown' : 'failed',
      data: {
        message: messagesIn(errors ?? []),
        ...(failedFields.length > 0 && { failedFields }),
        ...(!isEmpty(data) && { partial: data }),
      },
    };
  }
  if (isRefusal(operation, data)) return { status: 'failed', data };
  const message = complaintIn(operation, data);
  return message ? { status: 'failed', data: { ...objectAt(data), message } } : { status: 'done', data };
}
