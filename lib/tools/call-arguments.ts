import { z } from '../domain/zod.ts';

const values = z.record(z.string(), z.unknown()).optional();

export const callArgumentsSchema = z.object({
  operationId: z.string().describe('A route, like "GET /runs/{id}"'),
  parameters: z.object({ path: values, query: values }).optional(),
  body: z.unknown().optional(),
});
