import { useState } from 'preact/hooks';

export interface Action {
  busy: boolean;
  error?: unknown;
  /** What the work said when it ended well. */
  notice?: string;
  /** Starts the work at once, so that it may ask for a permission. Does nothing while other work is going. */
  run(work: () => Promise<unknown>): void;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false });
  return {
    ...state,
    run(work) {
      if (state.busy) return;
      setState({ busy: true });
      Promise.try(work).then(
        (result) => setState({ busy: false, notice: typeof result === 'string' ? result : undefined }),
        (error: unknown) => setState({ busy: false, error }),
      );
    },
  };
}
