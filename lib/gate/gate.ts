import { type CardItem, foreseenIn, slotsOf } from '../domain/card.ts';
import {
  type Connection,
  type Effect,
  type Forecast,
  type Preview,
  type TypedSecrets,
  termsOf,
} from '../domain/effect.ts';
import { Failure, GATEWAY_FAULTS, isOutage, needsSignIn, toProblem } from '../domain/failure.ts';
import type { Owner } from '../domain/installation.ts';
import type { Journal, OpenCall } from '../domain/journal.ts';
import type { Seal } from '../domain/secrets.ts';
import type { AcceptedWrite, ToolResult } from '../domain/tool.ts';
import { APPROVAL_MS, type Approvals } from './approvals.ts';
import { type Channel, openChannel, refuseStale } from './channel.ts';
import { type Clearance, deliver, type PendingCall, readBack } from './deliver.ts';
import type { Outlet } from './outlet.ts';
import { alwaysRuns, type Circumstances, judge, type Verdict } from './policy.ts';

const REASONS = {
  edited: 'You edited the call, so this asks about the new one. Nothing has been sent.',
  expired: `An approval lasts ${APPROVAL_MS / 1000} seconds, and that one ran out. Nothing has been sent.`,
  restarted: 'The browser restarted, so that approval could not be verified. Nothing has been sent.',
  other_call: 'The call is no longer the one that you approved. Nothing has been sent.',
  changed: 'This changed after you were asked, so here it is as it is now. Nothing has been sent.',
  secret_missing: 'The secret value did not arrive. Type it again. Nothing has been sent.',
  changed_since_write: 'This has changed since the write that you are undoing. Undo may overwrite that change.',
};

export type Consent = { secrets: TypedSecrets } | Pick<CardItem, 'reason' | 'hasChanged'>;

function shown(preview: Preview): string {
  const { sentence, target, consequences, changes } = preview;
  const { matches, problem } = foreseenIn(preview) ?? {};
  return JSON.stringify([sentence, target, consequences, changes, matches, problem !== undefined]);
}

function hasChanged(asked: CardItem, now: Preview): boolean {
  // A busy target changes all the time. After one second card only what the card shows counts, or none could be approved.
  const unseenChange = !asked.hasChanged && asked.preview.basis !== now.basis;
  return unseenChange || shown(asked.preview) !== shown(now);
}

/** Why a call must ask even though the policy would let it run. */
function undoWarning({ basis }: OpenCall, preview: Preview): string | undefined {
  return basis !== undefined && basis !== preview.basis ? REASONS.changed_since_write : undefined;
}

interface Question {
  open: OpenCall;
  effect: Effect;
  preview: Preview;
  owner: Owner;
  /** When this pass began, so that a long batch does not run out of time on its way. */
  at: number;
}

/** Whether the person's approval covers this call as it now stands and, if they must be asked again, why. */
async function consentTo({ open, effect, preview, owner, at }: Question, approvals: Approvals): Promise<Consent> {
  const { asked, call } = open;
  if (asked?.decision?.kind === 'edit') return { reason: REASONS.edited };
  if (asked?.decision?.kind !== 'approve') return {};
  const redeemed = await approvals.redeem({ cardId: asked.cardId, callId: call.id }, owner, effect, at);
  if (!termsOf(effect).approvalExpires && 'refused' in redeemed && redeemed.refused === 'expired')
    return { secrets: {} };
  if ('refused' in redeemed) return { reason: REASONS[redeemed.refused] };
  if (hasChanged(asked.item, preview)) return { reason: REASONS.changed, hasChanged: true };
  const lacksSecret = slotsOf(preview).some(({ field, required }) => required && !redeemed.secrets[field]);
  return lacksSecret ? { reason: REASONS.secret_missing } : redeemed;
}

export type { PendingCall };

export interface Gate {
  /** The model's requests are sealed whole. This is for text that a step cuts up before it makes one. */
  seal: Seal;
  /**
   * Settles each call, puts it on one card, or leaves it open behind a write that is on that card.
   * The calls are all reads, which run side by side, or all writes, which run in order.
   */
  pass(calls: readonly PendingCall[], journal: Journal, signal: AbortSignal): Promise<void>;
  /** Settles a write that a worker sent and saw accepted before it died. */
  readBack(write: AcceptedWrite, settle: PendingCall['settle'], journal: Journal, signal: AbortSignal): Promise<void>;
}

export interface GateOptions {
  connections: readonly Connection[];
  owner: Owner;
  approvals: Approvals;
  outlet: Outlet;
  /** Nobody started the run by hand, so anything but a read of a console asks, whatever the settings. */
  onlyReads?: boolean;
  circumstances(): Promise<Circumstances>;
}

interface Pass extends GateOptions {
  channel: Channel;
  journal: Journal;
  signal: AbortSignal;
  at: number;
}

type Admission = { cleared: Clearance } | { item: CardItem } | { result: ToolResult };

const NEEDS_PERMISSION: Verdict = { kind: 'ask', reason: 'The browser will ask you to allow this site.' };
const STARTED_BY_ITSELF: Verdict = {
  kind: 'ask',
  reason: 'This run started by itself, so it only reads the console until you agree.',
};
const IN_DOUBT = 'The outcome of an earlier change is unknown, so this one waits for you. Nothing more has been sent.';

async function admit({ effect, open }: PendingCall, pass: Pass): Promise<Admission> {
  const { channel, owner, approvals, at } = pass;
  const connection = channel.connectionFor(effect);
  const unasked: Admission = { cleared: { forecast: { kind: 'local', sentence: effect.title } } };
  const lacksPermission = await connection.lacksPermission?.(effect);
  const isHeld = pass.onlyReads && (effect.access !== 'read' || effect.kind !== 'call' || !connection.side);
  if (!lacksPermission && !isHeld && alwaysRuns(effect)) return unasked;
  const [writeMode, circumstances] = await Promise.all([connection.writeMode(), pass.circumstances()]);
  const verdictOn = ({ ruling }: Pick<Forecast, 'ruling'>): Verdict => {
    const verdict = judge({ ...effect, ...ruling }, writeMode, circumstances);
    if (verdict.kind === 'refuse') throw new Failure('refused', verdict.reason);
    if (isHeld && !(verdict.kind === 'ask' && verdict.reason)) return STARTED_BY_ITSELF;
    return verdict.kind === 'run' && lacksPermission ? NEEDS_PERMISSION : verdict;
  };
  if (verdictOn({}).kind === 'run' && effect.access === 'read') return unasked;

  const forecast = await channel.forecast(effect);
  const { ruling: _ruling, check: _check, baseline: _baseline, ...preview } = forecast;
  const verdict = verdictOn(forecast);
  if (effect.access !== 'read' && pass.journal.state.inDoubt) {
    // Whatever allowed this write was decided before the doubt arose.
    if (open.asked) await approvals.discard({ cardId: open.asked.cardId, callId: open.call.id });
    return { item: { callId: open.call.id, effect, preview, reason: IN_DOUBT } };
  }
  const warning = undoWarning(open, preview);
  refuseStale(open, preview);
  const isTakenBack = !termsOf(effect).undoAsks && pass.journal.state.isUndo;
  const asks = (verdict.kind === 'ask' && !isTakenBack) || warning !== undefined || open.asked !== undefined;
  if (effect.access !== 'read' && (!asks || open.asked?.decision?.kind === 'approve')) {
    const { person } = await connection.identify();
    if (person !== owner.person) throw new Failure('person_changed', 'Someone else is signed in now.');
  }
  if (!asks) return { cleared: { forecast } };

  const consent = await consentTo({ open, effect, preview, owner, at }, approvals);
  if ('secrets' in consent) return { cleared: { forecast, secrets: consent.secrets } };
  const reason = consent.reason ?? warning ?? (verdict.kind === 'ask' ? verdict.reason : undefined);
  return { item: { callId: open.call.id, effect, preview, ...consent, reason } };
}

/** A failure is the call's result, unless it stops the whole run. */
async function asResult(error: unknown, { effect }: PendingCall, { channel, signal }: Pass): Promise<Admission> {
  const problem = toProblem(error);
  if (signal.aborted || needsSignIn(problem)) throw error;
  const output = await channel.redactText(problem.message);
  const reason = error instanceof Failure && error.reason && (await channel.redactText(error.reason));
  return { result: { status: 'failed', title: effect.title, output, ...(reason && { reason }) } };
}

async function passReads(calls: readonly PendingCall[], pass: Pass): Promise<CardItem[]> {
  const unanswered = new Set<Connection>();
  const run = async (call: PendingCall): Promise<Admission> => {
    try {
      const admission = await admit(call, pass);
      if (!('cleared' in admission)) return admission;
      const outcome = await pass.channel.send(call.effect, admission.cleared.secrets);
      if (GATEWAY_FAULTS.includes(outcome.httpStatus ?? 0)) unanswered.add(pass.channel.connectionFor(call.effect));
      return { result: await call.present(outcome, pass.channel.read) };
    } catch (error) {
      if (isOutage(toProblem(error))) unanswered.add(pass.channel.connectionFor(call.effect));
      return asResult(error, call, pass);
    }
  };
  const running = calls.map(run);
  for (const one of running) one.catch(() => undefined);
  const items: CardItem[] = [];
  for (const [index, call] of calls.entries()) {
    const admission = await running[index];
    if (admission && 'item' in admission) items.push(admission.item);
    else if (admission && 'result' in admission) await call.settle(admission.result);
  }
  // One slow or broken operation is the model's to work around. A console that is down ends the run.
  for (const connection of unanswered) {
    const problem = await connection.outage?.();
    if (problem) throw new Failure(problem.cause, problem.message);
  }
  return items;
}

/** A steer holds back every write but those that the person has approved since. */
async function heldForSteer({ effect, open }: PendingCall, pass: Pass): Promise<Admission | undefined> {
  const { lastWord } = await pass.circumstances();
  if (!lastWord || (lastWord === 'card' && open.asked)) return undefined;
  const output =
    'Not sent: the person wrote first. Read their message, and call this again only if they still want it.';
  return { result: { status: 'cancelled', title: effect.title, output } };
}

async function passWrites(calls: readonly PendingCall[], pass: Pass): Promise<CardItem[]> {
  const items: CardItem[] = [];
  const changed = new Set<Connection>();
  for (const call of calls) {
    const { effect, open } = call;
    pass.signal.throwIfAborted();
    if (items.some((item) => !termsOf(item.effect).sharesCard || !termsOf(effect).sharesCard)) break;
    const isApproved = open.asked?.decision?.kind === 'approve' && !pass.journal.state.inDoubt;
    // Nothing overtakes a write that waits, since it may depend on it. Approved calls of one operation do not.
    const waits = items.some((item) => !isApproved || item.effect.operation !== effect.operation);
    if (waits && isApproved) break;
    const admitted = await admit(call, pass).catch((error) => asResult(error, call, pass));
    // Asked last, since the person may write while the preview is read.
    const admission = (await heldForSteer(call, pass)) ?? admitted;
    if ('item' in admission) items.push(admission.item);
    else if ('result' in admission) await call.settle(admission.result);
    else if (!waits && (await deliver(call, admission.cleared, pass))) changed.add(pass.channel.connectionFor(effect));
  }
  // The tab may have gone, which takes nothing from the writes.
  await Promise.allSettled([...changed].map(({ display }) => display?.refresh()));
  return items;
}

export function createGate(options: GateOptions): Gate {
  const { owner, approvals } = options;
  return {
    seal: (data) => options.outlet.seal(data),
    async readBack(write, settle, journal, signal) {
      const channel = openChannel(options, signal);
      const isDueRefresh = await readBack(write, settle, { channel, journal, signal });
      if (isDueRefresh) await Promise.allSettled([channel.connectionFor(write.effect).display?.refresh()]);
    },
    async pass(calls, journal, signal) {
      const channel = openChannel(options, signal);
      const pass = { ...options, channel, journal, signal, at: approvals.now() };
      const onlyReads = calls.every(({ effect }) => effect.access === 'read');
      const items = await (onlyReads ? passReads : passWrites)(calls, pass);
      if (items.length === 0) return;
      signal.throwIfAborted();
      const id = crypto.randomUUID();
      await Promise.all(items.map(({ callId, effect }) => approvals.issue({ cardId: id, callId }, owner, effect)));
      await journal.append({ type: 'card_raised', card: { id, items } });
    },
  };
}
