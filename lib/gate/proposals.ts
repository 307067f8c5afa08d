import type { Forecast, Preview } from '../domain/effect.ts';
import { Failure } from '../domain/failure.ts';
import type { OpenCall } from '../domain/journal.ts';

/** A proposal is not asked about twice: the person has moved on from what the card showed, and the model must catch up. */
export function refuseStale({ asked }: OpenCall, now: Preview): void {
  if (asked?.decision?.kind !== 'approve') return;
  const { target, basis } = asked.item.preview;
  if (target !== now.target) throw new Failure('refused', 'What this was for is no longer open. Nothing was changed.');
  if (basis !== now.basis) throw new Failure('refused', 'This part has been edited since, so nothing was overwritten.');
}

/** What a proposal replaces comes from the page. Where that held a secret, Undo would have to store it, so there is none. */
export function withoutSecrets(forecast: Forecast, redactText: (text: string) => string): Forecast {
  const changes = forecast.changes?.map((change) => ({
    ...change,
    before: change.before && redactText(change.before),
  }));
  const isClean = JSON.stringify(changes) === JSON.stringify(forecast.changes);
  return isClean ? forecast : { ...forecast, changes, inverse: undefined };
}
