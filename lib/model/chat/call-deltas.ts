import { argumentsText, parseJsonObject, type WrittenCall } from '../text-calls.ts';

export interface CallDelta {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown } | null;
  extra_content?: unknown;
}

type OpenCall = WrittenCall & { index: CallDelta['index'] };

/** Servers omit, share and repeat both `index` and `id`, so the sign of a new call is a name where none is due. */
function startsAnother(open: OpenCall, { id, function: part }: CallDelta): boolean {
  if (!part?.name || !open.name) return false;
  if (part.name !== open.name || (id && open.id && id !== open.id)) return true;
  if (!open.arguments) return !id;
  return open.arguments.trimEnd().endsWith('}') && parseJsonObject(open.arguments) !== undefined;
}

/** Some servers close a call by sending it again, which must not run it twice. */
function repeats(call: OpenCall, before?: OpenCall): boolean {
  if (!call.id || call.id !== before?.id || call.index !== before.index || call.name !== before.name) return false;
  return !call.arguments || call.arguments === before.arguments;
}

/** Joins streamed fragments into whole calls. */
export class CallDeltas {
  readonly #calls: OpenCall[] = [];

  get calls(): WrittenCall[] {
    return this.#calls.filter((call, at) => (call.name || call.arguments) && !repeats(call, this.#calls[at - 1]));
  }

  add(delta: CallDelta): void {
    const { index, id, function: part } = delta;
    const candidates = this.#calls.filter((call) => typeof index !== 'number' || call.index === index);
    let call = candidates.findLast((candidate) => id && candidate.id === id) ?? candidates.at(-1);
    if (!call || startsAnother(call, delta)) {
      call = { index, name: '', arguments: '' };
      this.#calls.push(call);
    }
    call.id ||= id ?? undefined;
    call.name ||= part?.name ?? '';
    call.arguments += argumentsText(part?.arguments);
    call.extraContent ??= delta.extra_content ?? undefined;
  }
}
