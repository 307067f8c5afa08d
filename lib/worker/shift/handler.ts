import type { Owner } from '../../domain/installation.ts';
import type { Duty, DutyDraft } from '../../domain/shift.ts';

/** What the clock needs of one kind of duty. */
export interface DutyHandler<Kept extends Duty> {
  /** When it is due after `now`. Asked when it is saved, claimed or resumed, and when the clock has been put back. */
  next(duty: Kept, now: number): number | undefined;
  /** What else to store with the claim of its time, or of Run now, which has no `time`. */
  claim?(duty: Kept, time?: number): Partial<Kept>;
  /** What to store before the clock looks at it, if anything has changed around it. */
  adjust?(duty: Kept, now: number): Partial<Kept> | undefined;
  /** Throws why a draft cannot be saved. What it gives is stored with the draft. */
  check?(draft: Extract<DutyDraft, { kind: Kept['kind'] }>, owner: Owner): Promise<Partial<Kept> | undefined>;
  /**
   * Gets those of one owner that are due, and may change or delete them. If it throws, or the worker dies, they come
   * again a minute later or once a pause has ended, so it must be safe to repeat.
   */
  run(duties: Kept[], owner: Owner): Promise<void>;
}
