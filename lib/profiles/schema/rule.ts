import { accessSchema } from '../../domain/effect.ts';
import { z } from '../../domain/zod.ts';
import { rangeSchema } from './attachment.ts';

const expression = z
  .string()
  .describe('JMESPath over path, query, body and each of the reads by its name; in "undo" also result.');
const template = z.string().describe('Text in which each {{expression}} is replaced by its value.');

const callSchema = z
  .strictObject({
    route: z.string(),
    path: z.record(z.string(), z.unknown()).optional(),
    query: z.record(z.string(), z.unknown()).optional(),
    body: z.unknown().optional(),
  })
  .describe('A call whose strings are templates. A string that is one {{expression}} keeps the type of its value.');
export type CallTemplate = z.infer<typeof callSchema>;

const verdict = {
  access: accessSchema.optional(),
  routine: z.boolean().optional().describe('A write that runs without asking.'),
  sentence: template.optional().describe('What the card says: "Pause deployment {{target.name}}."'),
  verb: z.string().optional().describe('Names the act on the button: "delete" gives "Yes, delete".'),
};

export const ruleSchema = z
  .strictObject({
    match: z.union([z.string(), z.array(z.string())]).describe('Routes, in which * stands for any text.'),
    versions: rangeSchema.optional(),
    ...verdict,
    knows: z
      .array(z.string())
      .optional()
      .describe('The body fields that this rule accounts for. A call with any other gets the plain card.'),
    roles: z.array(z.string()).optional().describe('The roles that may call it. Every role, when absent.'),
    title: z.string().optional().describe('The step as a phrase: "Read the run\'s logs".'),
    fields: z.array(z.string()).optional().describe('The useful fields of the result, most useful first.'),
    log: z.string().optional().describe('JMESPath that turns the response into log lines.'),
    links: z
      .record(z.string(), z.string())
      .optional()
      .describe('Fields of the result that hold ids, each with the id name that screens use for it.'),
    slashes: z.array(z.string()).optional().describe('Path parameters whose values may hold "/".'),
    secretFields: z.array(z.string()).optional().describe('Body fields that the person types on the card.'),
    reads: z
      .record(z.string(), callSchema)
      .optional()
      .describe('Reads that the gate makes, in order, before it asks. "target" is the thing that will change.'),
    when: z
      .array(z.strictObject({ if: expression, ...verdict }))
      .optional()
      .describe("The first entry whose condition holds overrides the rule's own values."),
    consequences: z.array(z.strictObject({ if: expression.optional(), text: template })).optional(),
    matches: z
      .strictObject({ noun: z.string(), count: expression, sample: expression, filter: expression.optional() })
      .optional()
      .describe('For a bulk call or a dry run: how many things it touches. An empty filter means everything.'),
    undo: z.strictObject({ if: expression.optional(), call: callSchema }).optional().describe('A true inverse.'),
  })
  .describe('Every rule that matches an operation applies to it, and later ones win field by field.');
export type Rule = z.infer<typeof ruleSchema>;
