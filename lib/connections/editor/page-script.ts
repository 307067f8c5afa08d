import { type BridgeCall, MAX_RESPONSE_LENGTH } from '../../../bridge/protocol.ts';
import { type OpenEditor, openEditorSchema } from '../../domain/editor.ts';
import { Failure } from '../../domain/failure.ts';
import { isJsonObject } from '../../domain/json.ts';
import { z } from '../../domain/zod.ts';

const MAX_DEPTH = 80;
const MAX_ERROR_LENGTH = 300;

/** Hands JSON text to a script in the run's tab, and gives whatever the page answers. */
export type CallScript = (call: string) => Promise<unknown>;

function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth > MAX_DEPTH || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

/** Throws a `Failure` when the page refuses, and a plain error when its answer does not show what it did. */
export async function askScript<Result>(script: CallScript, call: object, schema: z.ZodType<Result>): Promise<Result> {
  const text = await script(JSON.stringify(call));
  if (typeof text !== 'string') throw new Error('The page did not answer.');
  if (text.length > MAX_RESPONSE_LENGTH)
    throw new Error(`The page offers more than ${MAX_RESPONSE_LENGTH} characters.`);
  const response: unknown = JSON.parse(text);
  if (!isJsonObject(response) || isTooDeep(response))
    throw new Error("The page's answer is malformed or nested too deeply.");
  if (typeof response.error === 'string') throw new Failure('refused', response.error.slice(0, MAX_ERROR_LENGTH));
  const { data, error } = schema.safeParse(response.result);
  if (error) throw new Error(`The page's answer is malformed: ${z.prettifyError(error).slice(0, MAX_ERROR_LENGTH)}`);
  return data;
}

export function readEditor(bridge: CallScript): Promise<OpenEditor> {
  return askScript(bridge, { method: 'read' } satisfies BridgeCall, openEditorSchema);
}

export async function tellEditor(bridge: CallScript, call: Exclude<BridgeCall, { method: 'read' }>): Promise<void> {
  await askScript(bridge, call, z.unknown());
}

export function nameOf({ kind, id }: OpenEditor): string {
  return `${kind} ${id}`;
}
