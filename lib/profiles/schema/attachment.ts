import { z } from '../../domain/zod.ts';

export const pathSchema = z.string().startsWith('/').describe('Below the base path.');
const release = z.string().regex(/^\d+(\.\d+)*$/, 'Write a version such as "3.1".');

export const rangeSchema = z
  .strictObject({
    from: release.optional().describe('The oldest version of the console for which this holds.'),
    below: release.optional().describe('The first version for which it no longer holds.'),
  })
  .describe('Every version, when absent.');
export type VersionRange = z.infer<typeof rangeSchema>;

export const versionsSchema = z
  .strictObject({
    from: release.optional().describe('The oldest version that this profile fits.'),
    below: release.optional().describe('The first version that it no longer fits.'),
    path: pathSchema.optional().describe("A GET that tells the version. The document's own version, when absent."),
    value: z.string().optional().describe('JMESPath to the version in that answer.'),
  })
  .describe('On any other version the profile only restricts, and the panel says so.');

export const detectSchema = z
  .strictObject({ path: pathSchema, if: z.string().describe('JMESPath over the answer: its JSON, or else its text.') })
  .describe('A public GET that only this kind of console answers so. It recognises a console with no document.');

const fieldsSchema = z
  .record(z.string(), z.union([z.string(), z.record(z.string(), z.unknown())]))
  .describe('For each name, a JSON Schema, or the description of a string.');

export const routesSchema = z
  .record(
    z.string().regex(/^(GET|POST|PUT|PATCH|DELETE) \/[^\s?#]*$/, 'Write a route such as "GET /api/runs/{id}".'),
    z.strictObject({
      summary: z.string().optional(),
      tag: z.string().optional(),
      query: fieldsSchema.optional(),
      body: fieldsSchema.optional().describe('The fields of a JSON body.'),
      required: z.array(z.string()).optional().describe('The names in "query" and "body" that a call must give.'),
      produces: z.string().optional().describe("The answer's media type, where it is not JSON."),
    }),
  )
  .describe('Operations that no document describes, each by its method and its path below the base path.');
export type Routes = z.infer<typeof routesSchema>;

export const csrfSchema = z.strictObject({
  header: z.string().describe('The header that carries the CSRF token on every request but a GET.'),
  cookie: z.string().optional().describe('The cookie that holds the token.'),
  meta: z.string().optional().describe('The name of the <meta> element that holds the token.'),
  path: pathSchema.optional().describe('A GET that hands out a token. {{client}} stands for an id that we make up.'),
  value: z.string().optional().describe('JMESPath to the token in that answer.'),
  clientHeader: z.string().optional().describe('The header that carries the id that we made up.'),
});
export type Csrf = z.infer<typeof csrfSchema>;

export const identitySchema = z
  .strictObject({
    path: pathSchema.describe('A GET below the base path that fails when nobody is signed in.'),
    jwtCookie: z.string().optional().describe('A cookie that holds a JWT. Expressions see its claims as "jwt".'),
    person: z.string().optional().describe('JMESPath to who is signed in. The person is "local", when absent.'),
    role: z.string().optional().describe('JMESPath to their role.'),
    grants: z.string().optional().describe('JMESPath to the list of what they may open, for screens with a "grant".'),
    page: z
      .strictObject({ selector: z.string(), attribute: z.string().optional() })
      .optional()
      .describe('The element that names who is signed in to the page, who must be the same person.'),
  })
  .describe('Who is signed in. It is asked before every message and every write.');
export type IdentitySource = z.infer<typeof identitySchema>;

export const signedOutSchema = z
  .array(z.strictObject({ status: z.int(), text: z.string().describe('Text that the answer holds.') }))
  .describe('Answers that mean "signed out", besides a 401, a redirect to sign in and a login page.');
