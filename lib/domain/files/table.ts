import { z } from '../zod.ts';

export type Cell = string | number | boolean | null;

/** What the person has settled about a table. Rows have the numbers that a spreadsheet shows. */
export const tableChoiceSchema = z.object({
  /** 0 says that no row names the columns. */
  header: z.int().min(0).optional(),
  kept: z.array(z.int()),
  leftOut: z.array(z.int()),
});
export type TableChoice = z.infer<typeof tableChoiceSchema>;
export const NO_CHOICE: TableChoice = { kept: [], leftOut: [] };

export type Omission = 'title' | 'units' | 'total' | 'repeated_header' | 'footnote' | 'chosen';
/** The last four are all in the data. */
export type RowRole = Omission | 'header' | 'data' | 'maybe_total' | 'apart' | 'hidden';

export interface PreviewRow {
  number: number;
  role: RowRole;
  /** How many rows above it are not shown. */
  skipped: number;
  cells: Cell[];
}

/** How a table was understood. The person and the model are told the same notes and doubts. */
export interface TablePreview {
  choice: TableChoice;
  columns: string[];
  rowCount: number;
  /** The first and last rows, and those that were left out or are in doubt. */
  rows: PreviewRow[];
  /** What was left out or changed. */
  notes: string[];
  /** What may make a figure wrong. */
  doubts: string[];
}

export function isInData(role: RowRole): boolean {
  return role === 'data' || role === 'maybe_total' || role === 'apart' || role === 'hidden';
}
