import { signal } from '@preact/signals';

// Kept outside the components, so that what was typed survives a visit to another page of the settings.
const drafts = signal<Record<string, unknown>>({});

addEventListener('beforeunload', (event) => {
  if (Object.values(drafts.value).some((draft) => draft !== undefined)) event.preventDefault();
});

type Update<Draft> = Draft | undefined | ((now: Draft | undefined) => Draft);

/** What has been typed into one form and not yet saved. After a wait, update it by a function: more may have been typed. */
export function useDraft<Draft>(formId: string): [Draft | undefined, (update: Update<Draft>) => void] {
  const current = (): Draft | undefined => drafts.value[formId] as Draft | undefined;
  const setDraft = (update: Update<Draft>): void => {
    drafts.value = { ...drafts.value, [formId]: update instanceof Function ? update(current()) : update };
  };
  return [current(), setDraft];
}
