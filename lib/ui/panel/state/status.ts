import { computed, effect, signal } from '@preact/signals';
import type { EditorAction, EditorStatus } from '../../../domain/editor.ts';
import { type Problem, toProblem } from '../../../domain/failure.ts';
import { type Owner, ownerKey } from '../../../domain/installation.ts';
import type { PanelStatus } from '../../../domain/panel-messages.ts';
import { binding, request } from './worker-port.ts';

/** The editor in this panel's tab, while one is open. */
export const editor = signal<EditorStatus | undefined>(undefined);

let turn = Promise.resolve();

/** Actions take turns, so that clearing one ghost cannot overtake showing the next. */
export function actOnEditor(action: EditorAction): void {
  turn = turn.then(async () => {
    editor.value = await request({ type: 'editor', action }).catch(() => undefined);
  });
}

const SETTLE_MS = 150;
const STALL_NOTICE_MS = 10_000;

/** Undefined while connecting. */
export const status = signal<PanelStatus | undefined>(undefined);
export const checking = signal(false);
export const storageProblem = signal<Problem | undefined>(undefined);
export const installation = computed(() => status.value?.installation ?? binding.value?.installation);
export const owner = computed(() => status.value?.owner && ownerKey(status.value.owner));
/** While a model is all that is lacking, the starters that need none. */
export const stepsWithoutModel = computed(() => {
  const { problem, starters = [] } = status.value ?? {};
  return problem?.cause === 'no_model' ? starters.filter(({ step }) => step) : [];
});

/** The panel loads with the page, and asks the console nothing until it is first opened. */
let isInUse = false;
let lastCheck = 0;
let stallTimer: ReturnType<typeof setTimeout> | undefined;

export function reportStorageError(error: unknown): void {
  const message = `History is not being saved (${toProblem(error).message}), so nothing will be sent or changed.`;
  storageProblem.value = { cause: 'storage', message };
}

/** A run repeats this while it cannot store a step, so a notice that a dead worker left behind goes by itself. */
export function reportStall(problem: Problem | null): void {
  clearTimeout(stallTimer);
  storageProblem.value = problem ?? undefined;
  if (problem) stallTimer = setTimeout(reportStall, STALL_NOTICE_MS, null);
}

/** Another window has found this person signed in. Nothing of anyone else's stays up while that is checked. */
export function hideUnlessOf({ installationId, person }: Pick<Owner, 'installationId' | 'person'>): void {
  const shown = status.peek()?.owner;
  if (shown?.installationId !== installationId || shown.person === person) return;
  status.value = undefined;
  void checkStatus();
}

export async function checkStatus(): Promise<void> {
  const known = installation.peek();
  if (!known || !isInUse) return;
  const check = ++lastCheck;
  checking.value = true;
  const found = await request({ type: 'status' }).catch(
    (error): PanelStatus => ({ installation: known, problem: toProblem(error) }),
  );
  if (check !== lastCheck) return;
  checking.value = false;
  // A sign-in that expires, or a console that is down, does not take the conversation off the screen.
  const { owner, screens } =
    found.owner || found.problem?.cause === 'person_changed' ? found : (status.peek() ?? found);
  status.value = { ...found, owner, screens };
}

/** The screen, the project and the person can all change without a page load. */
export function followStatus(isShown: () => boolean): void {
  let timer: ReturnType<typeof setTimeout>;
  effect(() => {
    if (isInUse || !binding.value || !isShown()) return;
    isInUse = true;
    const ready = binding.peek()?.status;
    if (ready) status.value = ready;
    else queueMicrotask(checkStatus);
  });
  addEventListener('message', ({ data }) => {
    if (data?.moved !== true) return;
    clearTimeout(timer);
    timer = setTimeout(checkStatus, SETTLE_MS);
  });
  document.addEventListener('visibilitychange', () => document.hidden || checkStatus());
  // A window that stays visible gets no such event when the person comes back from signing in elsewhere.
  addEventListener('focus', () => status.peek() && !checking.peek() && checkStatus());
}
