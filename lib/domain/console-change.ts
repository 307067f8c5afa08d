import { signInSchema } from './installation-schema.ts';
import { z } from './zod.ts';

const webAddress = z.url({ protocol: /^https?$/, error: 'Give an address that starts with http:// or https://.' });

/** One change that the person makes to how we attach to a console. */
export const consoleChangeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('find_document') }),
  /** A document, or a Swagger UI or ReDoc page. A relative address is read against the installation's. */
  z.object({ kind: z.literal('document_url'), url: z.string().trim().min(1, 'Give an address.') }),
  z.object({ kind: z.literal('document_file'), name: z.string(), text: z.string() }),
  /** With no `url`, goes back to the address that the profile or the document gives. */
  z.object({ kind: z.literal('api_base'), url: webAddress.optional() }),
  z.object({ kind: z.literal('consent'), origin: webAddress, allowed: z.boolean() }),
  /** With no `signIn`, goes back to the profile's. */
  z.object({ kind: z.literal('sign_in'), signIn: signInSchema.optional() }),
  /** An empty token removes the saved one. */
  z.object({ kind: z.literal('token'), token: z.string().trim() }),
  z.object({ kind: z.literal('hints'), accepted: z.boolean() }),
  z.object({ kind: z.literal('profile'), profileId: z.string().optional() }),
]);
export type ConsoleChange = z.infer<typeof consoleChangeSchema>;
