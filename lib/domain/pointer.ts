import { z } from './zod.ts';

/** Where the person is. It comes from the URL and never holds the page's data. */
export const pointerSchema = z.object({
  screen: z.string().nullable(),
  title: z.string().optional(),
  open: z.record(z.string(), z.string()),
  tag: z.string().optional(),
  role: z.string().optional(),
  /** The screens that the person may open, each as `id` or `id(idName, …)`. */
  screens: z.array(z.string()),
  /** The open screen's main operations, ready to call. */
  operations: z.array(z.string()),
  /** The files that the person added to this message. */
  addedFiles: z.array(z.object({ name: z.string(), summary: z.string() })).optional(),
});
export type Pointer = z.infer<typeof pointerSchema>;
export type AddedFiles = Pointer['addedFiles'];
