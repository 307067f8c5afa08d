import { signal } from '@preact/signals';
import { type Mutation, partOf } from '../../../bridge/index.ts';
import { request } from '../api.tsx';

const AUTOSAVE_MS = 400;
const TYPING_PAUSE_MS = 1000;

export interface Drafted<Draft> {
  id: string;
  version: number;
  draft: Draft;
}

/** The one way in which a draft changes, for the person and the copilot alike. */
export class DraftController<Draft extends object, Change extends Mutation> {
  readonly history;
  readonly version;
  readonly saving = signal<'saved' | 'unsaved' | 'failed'>('saved');
  readonly problem = signal('');
  readonly pending = signal<Change[]>([]);
  readonly #path: string;
  readonly #mutate: (draft: Draft, mutation: Change) => Draft;
  #typed?: { part: string; at: number };
  #timer?: ReturnType<typeof setTimeout>;
  #saves = Promise.resolve();

  constructor(path: string, record: Drafted<Draft>, mutate: (draft: Draft, mutation: Change) => Draft) {
    this.#path = path;
    this.#mutate = mutate;
    this.history = signal({ past: [] as Draft[], present: record.draft, future: [] as Draft[] });
    this.version = signal(record.version);
  }

  get draft(): Draft {
    return this.history.value.present;
  }

  /** One entry of the undo history. */
  apply(mutation: Change): void {
    this.#move([...this.history.value.past, this.draft], this.#mutate(this.draft, mutation), []);
  }

  /** Like `apply`, but a run of keystrokes in one part is undone together. */
  type(mutation: Change): void {
    const part = partOf(mutation);
    const goesOn = this.#typed?.part === part && Date.now() - this.#typed.at < TYPING_PAUSE_MS;
    if (goesOn) this.#move(this.history.value.past, this.#mutate(this.draft, mutation), []);
    else this.apply(mutation);
    this.#typed = { part, at: Date.now() };
  }

  undo(): void {
    const { past, present, future } = this.history.value;
    const previous = past.at(-1);
    if (previous) this.#move(past.slice(0, -1), previous, [present, ...future]);
  }

  redo(): void {
    const { past, present, future } = this.history.value;
    if (future[0]) this.#move([...past, present], future[0], future.slice(1));
  }

  /** Saves take turns, so that a slow one cannot land on top of a newer one. */
  save(): Promise<void> {
    clearTimeout(this.#timer);
    this.#saves = this.#saves.then(async () => {
      if (this.saving.value === 'saved') return;
      const { draft } = this;
      try {
        await request('PUT', `${this.#path}/draft`, draft);
        this.problem.value = '';
        if (draft === this.draft) this.saving.value = 'saved';
      } catch (error) {
        this.saving.value = 'failed';
        this.problem.value = (error as Error).message;
      }
    });
    return this.#saves;
  }

  async publish(): Promise<void> {
    await this.save();
    if (this.saving.value !== 'saved') return;
    try {
      this.version.value = (await request<Drafted<Draft>>('POST', `${this.#path}/publish`)).version;
    } catch (error) {
      this.problem.value = (error as Error).message;
    }
  }

  #move(past: Draft[], present: Draft, future: Draft[]): void {
    this.history.value = { past, present, future };
    this.#typed = undefined;
    this.saving.value = 'unsaved';
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), AUTOSAVE_MS);
  }
}
