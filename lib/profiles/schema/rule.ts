import { accessSchema, endSchema } from '../../domain/effect.ts';
import { z } from '../../domain/zod.ts';
import { rangeSchema } from './attachment.ts';

const expression = z
  .string()
  .describe('JMESPath over path, query, body and each of the reads by its name; after the write also result.');
const template = z.string().describe('Text in which each {{expression}} is replaced by its value.');

const callSchema = z
  .strictObject({
    route: z.string(),
    path: z.record(z.string(), z.unknown()).optional(),
    query: z.record(z.string(), z.unknown()).optional(),
    body: z.unknown().optional(),
    fields: z.string().optional().describe('For GraphQL: the selection set.'),
  })
  .describe('A call whose strings are templates. A string that is one {{expression}} keeps the type of its value.');
export type CallTemplate = z.infer<typeof callSchema>;

const refusalSchema = z.strictObject({ if: expression, reason: template });

const expectation = {
  done: expression.describe('Holds when the change is there. after is the thing as read back, or null if it is gone.'),
  underWay: expression.optional().describe('Holds while the console is still at it. It is then followed briefly.'),
  failed: expression.optional().describe('Holds when the console tried, and failed.'),
};
export type Expectation = z.infer<z.ZodObject<typeof expectation>>;

const readBackSchema = z
  .strictObject({
    if: expression.optional().describe('Otherwise the general comparison applies.'),
    read: callSchema.optional().describe('What to read. When absent, what the call created, or else the target.'),
    ...expectation,
    partly: expression.optional().describe('Holds when only some of the change is there.'),
    state: template.optional().describe('What the receipt adds unless it is done: "It is {{after.state}}."'),
  })
  .describe("How to tell what became of the write. Without it, the body is compared with the thing's own GET.");

const itemsSchema = z
  .strictObject({
    noun: z.string(),
    list: z
      .union([callSchema, expression])
      .describe('The read that lists them, which is followed to its last page, or an expression that gives them.'),
    named: expression
      .optional()
      .describe(
        'Where the call names its things: gives one object for each, with the fields that "id" needs. They are looked for in "list", and "done" sees each as asked.',
      ),
    total: expression.optional().describe('How many match, where the list does not say.'),
    limit: expression.optional().describe('The most that one call takes.'),
    filter: expression.optional().describe('What narrows the call. An empty filter means everything.'),
    id: expression.describe('Over item, which is one of the list as it was before the write.'),
    name: template.optional(),
    state: template.optional().describe("An item's state in a word or two."),
    participle: template.optional().describe('Ends the count on the receipt: "paused" gives "2 of 3 paused".'),
    reread: callSchema.optional().describe('Lists them after the write, and sees their ids. "list", when absent.'),
    idsPerRead: z.int().min(1).optional().describe('Makes "reread" one request for each so many ids, with no paging.'),
    ...expectation,
    answers: z
      .strictObject({ list: expression, id: expression, refusal: refusalSchema.optional() })
      .optional()
      .describe('Where result answers for each item. "id" and "refusal" see one of them as answer.'),
    undo: z
      .strictObject({ if: expression.optional(), batch: z.int().min(1).optional(), call: callSchema })
      .optional()
      .describe('Puts item back. With "batch" it sees up to that many items, all of which had the same state.'),
  })
  .describe('For a bulk call: the things that it touches, for the card, the receipt and Undo. It replaces "matches".');
export type ItemsRule = z.infer<typeof itemsSchema>;

const endsSchema = z
  .array(
    z.strictObject({
      if: expression.optional(),
      name: template.describe('What is awaited, as a notice names it: "Run {{result.id}}".'),
      read: callSchema.describe('What a watcher reads until it has ended.'),
      keep: expression.optional().describe('What "list" and "state" see as kept, such as the state before the write.'),
      list: z.string().optional().describe('JMESPath over after, the answer to "read": the things, if several.'),
      state: z.string().describe('JMESPath over item, which is after or one of "list", to its state.'),
      states: z.record(z.string(), endSchema).describe('The states in which it has ended, each with what that means.'),
      ids: z
        .record(z.string(), z.string())
        .optional()
        .describe("The id names of item's screen, each with the field that holds it."),
    }),
  )
  .describe('For a write that starts long work: "Tell me when it ends". The first entry whose "if" holds counts.');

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
    selection: z.string().optional().describe('For GraphQL: the selection set of a call that gives none.'),
    log: z.string().optional().describe('JMESPath that turns the response into log lines.'),
    links: z
      .record(z.string(), z.string())
      .optional()
      .describe('Fields of the result that hold ids, each with the id name that screens use for it.'),
    fill: z
      .record(z.string(), template)
      .optional()
      .describe('Query parameters that are added where the call leaves them out. A null adds nothing.'),
    advice: z
      .array(z.strictObject({ if: expression, text: z.string() }))
      .optional()
      .describe('What the model is told with the answer: the first that holds. They also see status.'),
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
    items: itemsSchema.optional(),
    refusal: refusalSchema.optional().describe('Recognises a refusal in result, the body of a 2xx answer.'),
    readBack: readBackSchema.optional(),
    ends: endsSchema.optional(),
    undo: z.strictObject({ if: expression.optional(), call: callSchema }).optional().describe('A true inverse.'),
  })
  .describe('Every rule that matches an operation applies to it, and later ones win field by field.');
export type Rule = z.infer<typeof ruleSchema>;
