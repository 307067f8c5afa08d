import type { Settings } from '../../settings/schema.ts';
import type { Field } from './form/field.ts';

/** A new setting is one line in lib/settings/schema.ts and one field here. Saving, reset and locks follow. */
export const HARNESS_TABS: { title: string; fields: Field<Settings>[] }[] = [
  {
    title: 'Instructions',
    fields: [
      {
        name: 'standingInstructions',
        kind: 'paragraph',
        label: 'Standing instructions',
        help: "Followed on every installation, before that installation's own instructions.",
        placeholder: 'Give times in UTC. Answer in French.',
      },
    ],
  },
  {
    title: 'Approvals',
    fields: [
      {
        name: 'injectionGuard',
        kind: 'switch',
        label: 'Prompt-injection guard',
        help: 'Ask first before actions that a record, page or file could trick the model into. Connections that may write without asking still do.',
      },
    ],
  },
];
