import { z } from '../domain/zod.ts';

const values = z.record(z.string(), z.unknown()).optional();

/** Loose, so that a parameter in the wrong place reaches the check, which repairs or refuses it, and is never dropped. */
export const callArgumentsSchema = z.looseObject({
  operationId: z.string().describe('A route, like "GET /runs/{id}"'),
  parameters: z.looseObject({ path: values, query: values }).optional(),
  body: z.unknown().optional(),
});
