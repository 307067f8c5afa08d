import { actOf } from '../domain/card.ts';
import { complaintOf } from '../domain/complaint.ts';
import { type Forecast, type Outcome, previewSchema, type TypedSecrets } from '../domain/effect.ts';
import { Failure, needsSignIn, toProblem } from '../domain/failure.ts';
import type { Journal, OpenCall } from '../domain/journal.ts';
import type { PreparedEffect, ToolResult } from '../domain/tool.ts';
import type { Channel } from './channel.ts';

export interface Passage extends PreparedEffect {
  open: OpenCall;
  /** Stores the call's result. */
  settle(result: ToolResult): Promise<void>;
}

/** A call that may leave. */
export interface Clearance {
  forecast: Forecast;
  secrets?: TypedSecrets;
}

/** Records a write, sends it once and settles it with a receipt. Says whether the screen is now due a refresh. */
export async function deliver(
  { effect, open, present, settle }: Passage,
  { forecast, secrets }: Clearance,
  { channel, journal, signal }: { channel: Channel; journal: Journal; signal: AbortSignal },
): Promise<boolean> {
  signal.throwIfAborted();
  await journal.append({ type: 'write_sent', callId: open.call.id, title: effect.title });
  let signedOut: unknown;
  const outcome = await channel.send(effect, secrets).catch(async (error): Promise<Outcome> => {
    signal.throwIfAborted();
    const problem = toProblem(error);
    if (needsSignIn(problem)) signedOut = error;
    const message = await channel.redactText(problem.message);
    if (error instanceof Failure) return { status: 'failed', data: `${message} Nothing was changed.` };
    return { status: 'unknown', data: message };
  });

  // Whatever goes wrong from here on, the write's own outcome is what has to be stored.
  const { status } = outcome;
  const { display } = channel.connectionFor(effect);
  const [result, inverse, staleScreen] = await Promise.all([
    (async () => present(outcome, channel.read))().catch(
      (): ToolResult => ({ status, title: effect.title, output: status }),
    ),
    status === 'done' && !journal.state.isUndo ? forecast.inverse?.(outcome).catch(() => undefined) : undefined,
    status === 'failed' ? undefined : display?.holdsUnsavedInput().catch(() => undefined),
  ]);
  const detail = status === 'failed' ? complaintOf(outcome) : undefined;
  const isAutomatic = effect.proposal && !open.asked && !journal.state.isUndo;
  const automatic = isAutomatic ? { effect, preview: previewSchema.parse(forecast) } : undefined;
  await settle({
    ...result,
    receipt: { sentence: actOf({ effect, preview: forecast }), detail, inverse, automatic, staleScreen },
  });
  if (signedOut) throw signedOut;
  return staleScreen === false;
}
