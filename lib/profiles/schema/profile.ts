import { signInSchema } from '../../domain/installation-schema.ts';
import { starterSchema } from '../../domain/starter.ts';
import { z } from '../../domain/zod.ts';
import {
  csrfSchema,
  detectSchema,
  identitySchema,
  pathSchema,
  rangeSchema,
  routesSchema,
  signedOutSchema,
  versionsSchema,
} from './attachment.ts';
import { healthSchema } from './health.ts';
import { mentionKindSchema } from './mentions.ts';
import { ruleSchema } from './rule.ts';
import { runsSchema, subjectSchema } from './runs.ts';

export const screenSchema = z.strictObject({
  id: z.string(),
  title: z.string(),
  versions: rangeSchema.optional(),
  path: z
    .string()
    .startsWith('/')
    .describe(
      'Below the base path, with :name for each id, :name+ for one that holds "/", and /* for any ending. It may end in a query: "?run=:run_id". The first match wins.',
    ),
  example: z.string().describe('A real address of this screen, below the base path.'),
  filters: z.array(z.string()).optional().describe('Query parameters that narrow the screen, and may be absent.'),
  shows: z.string().optional().describe('The id whose links lead here. The last one in the path, when absent.'),
  tag: z.string().optional().describe("The document's tag for this screen's operations."),
  operations: z
    .array(
      z.strictObject({
        route: z.string(),
        use: z.string().describe('What it is for and what to send.'),
        versions: rangeSchema.optional(),
      }),
    )
    .optional()
    .describe('The few main operations, described with every message. {{name}} in "use" stands for an open id.'),
  starters: z
    .array(z.union([z.string(), starterSchema]))
    .optional()
    .describe('Questions that an empty conversation offers.'),
  roles: z.array(z.string()).optional().describe('The roles that may open it. Every role, when absent.'),
  grant: z.string().optional().describe("What the identity's grants must hold for the person to open it."),
  unlisted: z.boolean().optional().describe('Recognised when it is open, but not offered to navigate.'),
});
export type Screen = z.infer<typeof screenSchema>;

export const profileSchema = z.strictObject({
  $schema: z.string().optional(),
  formatVersion: z.literal(1),
  id: z.string().min(1),
  name: z.string().min(1),
  document: z
    .strictObject({
      path: pathSchema,
      title: z.string().min(1).describe("The console is recognised when its document's title holds this text."),
    })
    .optional()
    .describe('Its OpenAPI document. None is looked for, when absent.'),
  detect: detectSchema.optional(),
  apiBase: z
    .string()
    .regex(/^(\/[^/]+)*$/, 'Write a path such as "/api", or "".')
    .optional()
    .describe("Below the base path. The document's own server, when absent."),
  apiBaseFrom: z
    .strictObject({ path: pathSchema, value: z.string().describe('JMESPath to the address in that answer.') })
    .optional()
    .describe('A public GET that names the real address of "apiBase". A console that answers it is recognised too.'),
  graphql: z.strictObject({ path: pathSchema }).optional().describe('Where the console answers GraphQL.'),
  versions: versionsSchema.optional(),
  signIn: signInSchema.optional().describe('The cookie, when absent.'),
  csrf: csrfSchema.optional().describe('The common conventions are tried, when absent.'),
  identity: identitySchema.optional(),
  signedOut: signedOutSchema.optional(),
  navigation: z
    .enum(['router', 'load'])
    .default('router')
    .describe('"router" for a single-page app, "load" for pages that the server renders.'),
  uiPaths: z
    .array(z.string().regex(/^(\/[^/]+)+$/, 'Write a path such as "/v2".'))
    .optional()
    .describe('Paths below which another interface serves the same screens. Links stay in the one that is open.'),
  refreshVia: pathSchema
    .optional()
    .describe(
      'A light screen that the router visits and leaves to show fresh data after a write. Else the page reloads.',
    ),
  project: z
    .strictObject({ id: z.string(), parameter: z.string() })
    .optional()
    .describe("Makes projects boundaries: the project's id name in screens, and its parameter name in the API."),
  forbiddenParameters: z.array(z.string()).default([]).describe('Refused in the query and the body, in any spelling.'),
  runs: runsSchema.optional(),
  diagnosis: z
    .array(subjectSchema)
    .optional()
    .describe('Stands for "runs.diagnosis" on a console that cannot list its failures by time, and so has no "runs".'),
  health: healthSchema.optional(),
  mentions: z.array(mentionKindSchema).optional().describe('What @ finds by name. Guessed from the API, when absent.'),
  web: z.boolean().optional().describe('False turns web search and pages off on this console.'),
  subAgents: z.boolean().optional().describe('False turns sub-agents off on this console.'),
  workspace: z.boolean().optional().describe('False turns the workspace off on this console.'),
  routes: routesSchema.optional(),
  screens: z.array(screenSchema).default([]),
  operations: z.array(ruleSchema).default([]),
});
export type Profile = z.infer<typeof profileSchema>;
