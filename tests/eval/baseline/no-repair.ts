import { consoleEffect as repairedEffect } from '../../../lib/connections/console/calls/console-effect.ts';
import { Failure } from '../../../lib/domain/failure.ts';

/** Where the check moved or converted what the model wrote. */
function repairs(written, checked, at = []) {
  if (written === undefined || written === null || written === checked) return [];
  if (typeof written !== 'object') return [at.join('.')];
  return Object.entries(written).flatMap(([key, value]) => repairs(value, checked?.[key], [...at, key]));
}

/** A call that is right as it stands goes through, and a near miss is sent back. */
export function consoleEffect(reach, operation, given, inRoute) {
  const effect = repairedEffect(reach, operation, given, inRoute);
  // A further page is code's own call.
  if (!inRoute) return effect;
  const wrong = [...(repairs(inRoute).length > 0 ? ['operationId'] : []), ...repairs(given, effect.request.call)];
  if (wrong.length > 0)
    throw new Failure('bad_input', `${operation.route} was not called. Invalid: ${wrong.join(', ')}.`);
  return effect;
}

export { resolveLocation, resolveRoute } from '../../../lib/openapi/resolve-route.ts';
export const nearestOperations = () => [];
export const guessRoute = () => undefined;
