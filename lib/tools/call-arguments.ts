import { z } from '../domain/zod.ts';

/** Loose, so that a parameter in the wrong place reaches the check, which repairs or refuses it, and is never dropped. */
export const callArgumentsSchema = z.looseObject({
  operationId: z.string().describe('A route, like "GET /runs/{id}"'),
  parameters: z
    .unknown()
    .optional()
    .meta({
      type: 'object',
      properties: { path: { type: 'object' }, query: { type: 'object' }, header: { type: 'object' } },
    }),
  body: z.unknown().optional(),
});
