import { z } from './zod.ts';

const lineSchema = z.object({
  text: z.string(),
  at: z.number().optional(),
  url: z.string().optional(),
  /** Where it happened. */
  conversation: z.object({ id: z.string(), title: z.string() }).optional(),
});
export type HandoverLine = z.infer<typeof lineSchema>;

/** `total` counts the lines that were left out too. */
const sectionSchema = z.object({ heading: z.string(), total: z.int(), lines: z.array(lineSchema) });
export type HandoverSection = z.infer<typeof sectionSchema>;

/** A shift's facts, as code gathered them. `notes` say what is covered, and what is not. */
export const handoverSchema = z.object({
  kind: z.literal('handover'),
  title: z.string(),
  notes: z.array(z.string()),
  sections: z.array(sectionSchema),
});
export type Handover = z.infer<typeof handoverSchema>;
