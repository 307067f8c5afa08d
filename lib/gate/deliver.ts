import { actOf } from '../domain/card.ts';
import {
  type Finding,
  type Forecast,
  type Outcome,
  previewSchema,
  type TypedSecrets,
  termsOf,
} from '../domain/effect.ts';
import { Failure, needsSignIn, toProblem } from '../domain/failure.ts';
import type { Journal, OpenCall } from '../domain/journal.ts';
import { complaintOf, withReceipt } from '../domain/receipt.ts';
import type { AcceptedWrite, PreparedEffect, ToolResult } from '../domain/tool.ts';
import type { Channel } from './channel.ts';

export interface PendingCall extends PreparedEffect {
  open: OpenCall;
  /** Stores the call's result. */
  settle(result: ToolResult): Promise<void>;
}

/** A call that may leave. */
export interface Clearance {
  forecast: Forecast;
  secrets?: TypedSecrets;
}

interface Delivery {
  channel: Channel;
  journal: Journal;
  signal: AbortSignal;
}

/** "Applied" alone does not tell the model whether the person has seen a proposal. */
const ACCEPTED = 'The person accepted this.';
const NOT_ASKED = 'The person was not asked, and has yet to review this.';

/** A 4xx is the console's own no. Any other failure is a fault, there or on the way. */
function findingOnFailure(outcome: Outcome): Finding {
  const { status, httpStatus = 0 } = outcome;
  if (status === 'unknown') return { outcome: 'unknown' };
  const isRefusal = httpStatus >= 400 && httpStatus < 500 && httpStatus !== 408;
  return { outcome: isRefusal ? 'refused' : 'failed', detail: complaintOf(outcome) };
}

async function settleWith(
  { effect, result, sentence, consequences }: AcceptedWrite,
  { outcome, detail, inverse, earlier, ends }: Finding,
  settle: PendingCall['settle'],
  { channel, journal }: Delivery,
  automatic?: NonNullable<ToolResult['receipt']>['automatic'],
): Promise<boolean> {
  const mayHaveChanged = !['refused', 'unchanged'].includes(outcome) && result.status !== 'failed';
  const { display, side } = channel.connectionFor(effect);
  const staleScreen = mayHaveChanged ? await display?.holdsUnsavedInput().catch(() => undefined) : undefined;
  const undo = journal.state.isUndo ? undefined : inverse;
  // A watcher reaches only the conversation's own console.
  const receipt = { outcome, sentence, detail, inverse: undo, automatic, staleScreen, ...(side === 'own' && { ends }) };
  if (!termsOf(effect).tellsReceipt) {
    await settle({ ...result, receipt });
  } else {
    const [first, ...others] = [undo ?? []].flat();
    const notes = [
      mayHaveChanged && consequences.length > 0 && `Consequences: ${consequences.join(' ')}`,
      earlier,
      first && `To undo: ${first.arguments}`,
      others.length > 0 && `That is the first of ${others.length + 1} such calls. The receipt's Undo makes them all.`,
    ];
    await settle(
      withReceipt(
        result,
        receipt,
        notes.filter((note) => typeof note === 'string'),
      ),
    );
  }
  return staleScreen === false;
}

/** Finds out what became of a write that its connection accepted. It only reads, so any worker can do it again. */
export async function readBack(
  write: AcceptedWrite,
  settle: PendingCall['settle'],
  delivery: Delivery,
): Promise<boolean> {
  const { channel, signal } = delivery;
  const { effect, evidence } = write;
  const find = async (): Promise<Finding> => {
    if (!evidence) throw new Error('The copilot was restarted first.');
    const found = await channel.readBack(effect, evidence);
    if (found.ends || found.outcome !== 'under_way') return found;
    return { ...found, ends: { kind: 'read_back', name: write.sentence, effect, evidence } };
  };
  const finding = await find().catch(async (error): Promise<Finding> => {
    signal.throwIfAborted();
    const why = await channel.redactText(toProblem(error).message);
    return { outcome: 'sent', detail: `It was accepted, but could not be read back. ${why}` };
  });
  return settleWith(write, finding, settle, delivery);
}

/** Records a write, sends it once and settles it with a receipt. Says whether the screen is now due a refresh. */
export async function deliver(
  { effect, open, present, settle }: PendingCall,
  { forecast, secrets }: Clearance,
  delivery: Delivery,
): Promise<boolean> {
  const { channel, journal, signal } = delivery;
  signal.throwIfAborted();
  await journal.append({ type: 'write_sent', callId: open.call.id, title: effect.title });
  let signedOut: unknown;
  const answer = await channel.send(effect, secrets).catch(async (error): Promise<Outcome> => {
    signal.throwIfAborted();
    const problem = toProblem(error);
    if (needsSignIn(problem)) signedOut = error;
    const message = await channel.redactText(problem.message);
    if (error instanceof Failure) return { status: 'failed', data: `${message} Nothing was changed.` };
    return { status: 'unknown', data: message };
  });

  // Whatever goes wrong from here on, the write's own outcome is what has to be stored.
  const { status, httpStatus, data, location } = answer;
  const result = await (async () => present(answer, channel.read))().catch(
    (): ToolResult => ({ status, title: effect.title, output: status }),
  );
  const write = {
    effect,
    result,
    sentence: actOf({ effect, preview: forecast }),
    consequences: forecast.consequences ?? [],
  };
  if (status === 'done' && !forecast.check) {
    const accepted = { ...write, evidence: { baseline: forecast.baseline, httpStatus, data, location } };
    await journal.append({ type: 'write_accepted', callId: open.call.id, write: accepted });
    return readBack(accepted, settle, delivery);
  }

  const finding =
    status === 'done' && forecast.check
      ? await forecast.check(answer).catch((): Finding => ({ outcome: 'done' }))
      : findingOnFailure(answer);
  const isAutomatic = termsOf(effect).keepsCard && !open.asked && !journal.state.isUndo;
  const automatic = isAutomatic ? { effect, preview: previewSchema.parse(forecast) } : undefined;
  const isTaken = termsOf(effect).keepsCard && result.status === 'done' && !journal.state.isUndo;
  const told = isTaken ? { ...result, output: `${isAutomatic ? NOT_ASKED : ACCEPTED} ${result.output}` } : result;
  const isDueRefresh = await settleWith({ ...write, result: told }, finding, settle, delivery, automatic);
  if (signedOut) throw signedOut;
  return isDueRefresh;
}
