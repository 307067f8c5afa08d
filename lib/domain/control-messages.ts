import type { Problem } from './failure.ts';
import type { Installation } from './installation.ts';
import { z } from './zod.ts';

/** What the popup and the options page may ask of the worker. */
export const controlRequestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('enable_tab'), tabId: z.number() }),
  /** Adds a provider and makes `model` the default. */
  z.object({ type: z.literal('connect_model'), baseUrl: z.string(), model: z.string(), apiKey: z.string().optional() }),
]);
export type ControlRequest = z.infer<typeof controlRequestSchema>;

interface ControlValues {
  enable_tab: Installation;
}
export type ControlValue<Type> = Type extends keyof ControlValues ? ControlValues[Type] : undefined;
export type ControlAnswer<Type> = { value: ControlValue<Type> } | { problem: Problem };
