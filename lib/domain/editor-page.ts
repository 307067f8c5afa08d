// Page code imports these types, so this file holds no zod schema.

import type { EditorKind } from '../../bridge/drafts.ts';

/** What a screen has that the copilot could edit. It decides which tools are offered, and holds none of the page's data. */
export interface Editables {
  editor?: EditorKind;
  form?: boolean;
}

export type FieldValue = string | boolean | string[];

export interface FormField {
  /** Unique in the form: the label, or else the name. */
  field: string;
  name: string;
  type: string;
  /** Absent when it is too long to offer. */
  value?: FieldValue;
  options?: { value: string; label: string }[];
  required?: boolean;
  /** Such as `min 1, max 5`. */
  limits?: string;
}

/** What a page did, or was kept from doing, when a field changed. */
export const REACTIONS = ['submit_held', 'navigation_held', 'request_sent', 'moved'] as const;
export type Reaction = (typeof REACTIONS)[number];

export type FormCall =
  | { method: 'read' }
  /** Refused if the control would not take the value from a person. */
  | { method: 'check'; field: string; value: string }
  /** Refused unless the field, in the form at `place`, still holds `before`. */
  | { method: 'set'; place: string; field: string; before: FieldValue; value: FieldValue };

/** The name under which an injected script leaves its function. It takes and gives JSON text. */
export type PageScript = 'copilot-bridge' | 'copilot-forms' | 'copilot-screen';
