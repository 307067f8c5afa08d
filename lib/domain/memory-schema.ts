import { receiptOutcomeSchema } from './effect.ts';
import { z } from './zod.ts';

/** What was open when a memory was made, widest id first, or the heading over it in a file. */
const aboutSchema = z.object({ title: z.string(), ids: z.record(z.string(), z.string()) });
export type About = z.infer<typeof aboutSchema>;

export const factSchema = z.object({
  text: z.string(),
  about: aboutSchema.optional(),
  /** That of the failure which its conversation had just diagnosed. */
  signature: z.string().optional(),
});
export type Fact = z.infer<typeof factSchema>;

/** A memory as it went with a message. A later edit leaves this copy alone. */
export const recalledSchema = factSchema.omit({ signature: true }).extend({ isTeams: z.boolean().optional() });
export type Recalled = z.infer<typeof recalledSchema>;

/** A run in which a cause was diagnosed before, and the first of the writes that followed. */
const sightingSchema = z.object({
  conversationId: z.string(),
  at: z.number(),
  name: z.string(),
  url: z.string().optional(),
  isSameRun: z.boolean(),
  changes: z.array(z.object({ sentence: z.string(), outcome: receiptOutcomeSchema })),
  changeCount: z.int(),
});
export type Sighting = z.infer<typeof sightingSchema>;

export const earlierSchema = z.object({
  sightings: z.array(sightingSchema),
  more: z.int(),
  memories: z.array(recalledSchema),
});
export type Earlier = z.infer<typeof earlierSchema>;

export const memoryActionSchema = z.discriminatedUnion('kind', [
  /** With no id, a new one. */
  z.object({ kind: z.literal('save'), id: z.string().optional(), text: z.string() }),
  z.object({ kind: z.literal('delete'), id: z.string() }),
  z.object({ kind: z.enum(['preview_import', 'import']), text: z.string() }),
]);
export type MemoryAction = z.infer<typeof memoryActionSchema>;
