import { z } from './zod.ts';

export const writeModeSchema = z.enum(['ask', 'write_without_asking', 'read_only']);
export type WriteMode = z.infer<typeof writeModeSchema>;

export const colourSchema = z.enum(['grey', 'blue', 'green', 'amber', 'red', 'purple']);

const tokenHeader = {
  header: z
    .string()
    .regex(/^[\w-]+$/)
    .optional()
    .describe('The header that carries the token. Authorization, when absent.'),
  scheme: z
    .string()
    .regex(/^[\w-]*$/)
    .optional()
    .describe('The word before the token. Bearer in Authorization and none in another header, when absent.'),
};

export const signInSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('cookie') }),
  z.strictObject({
    kind: z.literal('storage'),
    area: z.enum(['local', 'session']),
    key: z.string().min(1),
    field: z.string().optional().describe('JMESPath to the token, where the stored value is JSON.'),
    optional: z.boolean().optional().describe('The console may also run with no sign-in, and so with no token.'),
    ...tokenHeader,
  }),
  z.strictObject({
    kind: z.literal('token'),
    help: z.string().optional().describe('Where the person makes the token that they paste.'),
    ...tokenHeader,
  }),
]);
export type SignIn = z.infer<typeof signInSchema>;
export type StorageSignIn = Extract<SignIn, { kind: 'storage' }>;

export const installationSchema = z.object({
  /** The origin and base path. */
  id: z.string(),
  origin: z.string(),
  /** Empty, or a path with no slash at its end. */
  basePath: z.string(),
  name: z.string(),
  colour: colourSchema,
  enabled: z.boolean(),
  writeMode: writeModeSchema,
  profileId: z.string().optional(),
  /** Absent until a document has been found, and when the person picked a file. */
  documentUrl: z.string().optional(),
  /** The name of the file that the person picked as the document. */
  documentFile: z.string().optional(),
  /** Why a document that discovery found could not be read. It counts only while there is no document. */
  documentRefusal: z.string().optional(),
  apiBase: z.string().optional(),
  /** The person set it, so no document replaces it. */
  apiBaseChosen: z.boolean().optional(),
  /** The person set the profile, or none. */
  profileChosen: z.boolean().optional(),
  /** Other origins that the person has allowed to serve this console's document or API. */
  allowedOrigins: z.array(z.string()).optional(),
  /** Servers of single operations that a call has needed. The settings offer to allow each. */
  wantedOrigins: z.array(z.string()).optional(),
  /** The person's choice. The profile's, or else the cookie, when absent. */
  signIn: signInSchema.optional(),
  /** Whether the document's `x-copilot` hints may loosen access as well as tighten it. */
  hintsAccepted: z.boolean().optional(),
  /** The model may read the screen here without asking. */
  screenAllowed: z.boolean().optional(),
  /** The console's notice that the person has dismissed. */
  dismissedNotice: z.string().optional(),
});
export type Installation = z.infer<typeof installationSchema>;

/** Whose conversations these are, and where. `project` is empty unless the profile makes projects boundaries. */
export const ownerSchema = z.object({ installationId: z.string(), project: z.string(), person: z.string() });
export type Owner = z.infer<typeof ownerSchema>;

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
