import type { Identity, WriteMode } from './installation.ts';
import { z } from './zod.ts';

export const accessSchema = z.enum(['read', 'write', 'confirm', 'hidden']);
export type Access = z.infer<typeof accessSchema>;

/** One exact request to a connection. Tools prepare effects; only the gate runs them. */
export const effectSchema = z.object({
  connectionId: z.string(),
  access: accessSchema,
  /** A `write` that runs without asking. */
  routine: z.boolean(),
  /** What is called, such as a route. */
  operation: z.string(),
  /** The step as a phrase: "Read the run's logs". */
  title: z.string(),
  /** Only its connection reads this. */
  request: z.unknown(),
});
export type Effect = z.infer<typeof effectSchema>;

/** What a card says of an effect. None of it comes from the model. */
export const previewSchema = z.object({
  sentence: z.string().optional(),
  /** Names the act on the button: "delete" gives "Yes, delete". */
  verb: z.string().optional(),
});
export type Preview = z.infer<typeof previewSchema>;

export interface Outcome {
  status: 'done' | 'failed' | 'unknown';
  httpStatus?: number;
  data: unknown;
}

export interface Connection {
  id: string;
  writeMode(): Promise<WriteMode>;
  identify(): Promise<Identity>;
  preview(effect: Effect, signal: AbortSignal): Promise<Preview>;
  /** Throws a `Failure` only when the request surely had no effect. */
  send(effect: Effect, signal: AbortSignal): Promise<Outcome>;
}
