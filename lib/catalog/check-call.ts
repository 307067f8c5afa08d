import { Failure } from '../domain/failure.ts';
import type { CallArguments, Catalog, Operation } from './operation.ts';

/** Returns the call as it will be sent, or throws a `bad_input` failure that lets the model fix it. */
export function checkCall(_catalog: Catalog, operation: Operation, call: CallArguments): CallArguments {
  for (const { name, in: place, required } of operation.parameters) {
    if (required && (place === 'path' || place === 'query') && call.parameters?.[place]?.[name] === undefined) {
      throw new Failure('bad_input', `parameters.${place}.${name} is required.`);
    }
  }
  return call;
}
