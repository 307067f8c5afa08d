import { Failure } from '../../../domain/failure.ts';
import type { ConnectionTest } from '../../../domain/model.ts';

/** A model that answers but calls no tool cannot read a console, so that is a failure too. */
export function describeTest({ callsTools, durationMs, warning }: ConnectionTest): string {
  if (!callsTools) throw new Failure('model', warning ?? 'The model answered, but did not call a tool.');
  return `Connected. The model called a tool in ${Math.round(durationMs).toLocaleString()} ms.`;
}
