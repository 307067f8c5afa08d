import { signal } from '@preact/signals';

// Kept outside the components, so that what was typed survives a visit to another page of the settings.
const drafts = signal<Record<string, unknown>>({});

addEventListener('beforeunload', (event) => {
  if (Object.values(drafts.value).some((draft) => draft !== undefined)) event.preventDefault();
});

/** What has been typed into one form and not yet saved. */
export function useDraft<Draft>(formId: string): [Draft | undefined, (draft: Draft | undefined) => void] {
  const setDraft = (draft: Draft | undefined): void => {
    drafts.value = { ...drafts.value, [formId]: draft };
  };
  return [drafts.value[formId] as Draft | undefined, setDraft];
}
