import type { Problem } from './failure.ts';
import type { Identity, WriteMode } from './installation.ts';
import { colourSchema } from './installation-schema.ts';
import { isTooDeep, MAX_DEPTH } from './json.ts';
import { z } from './zod.ts';

export const accessSchema = z.enum(['read', 'write', 'confirm', 'hidden']);
export type Access = z.infer<typeof accessSchema>;

/** Acts that change no data, but that planted text could talk the model into. The injection guard asks first. */
export const hazardSchema = z.enum(['own_goal', 'unprompted_address']);
export type Hazard = z.infer<typeof hazardSchema>;

/** Words that the copilot has read here, and that a read would carry to the server at `address`. */
const disclosureSchema = z.object({
  address: z.string(),
  name: z.string(),
  words: z.array(z.string()),
  /** Whether the person may allow this server for good. Policy can forbid that. */
  mayAllow: z.boolean(),
});
export type Disclosure = z.infer<typeof disclosureSchema>;

/** One exact request to a connection. Tools prepare effects; only the gate runs them. */
export const effectSchema = z.object({
  connectionId: z.string(),
  access: accessSchema,
  /** A `write` that runs without asking. */
  routine: z.boolean(),
  hazard: hazardSchema.optional(),
  disclosure: disclosureSchema.optional(),
  /** What the person stands to lose by it, so that even a read asks first. */
  loss: z.string().optional(),
  /** A change to a draft or a form. It has a card to itself, and dismissing it does not end the run. */
  proposal: z.object({ rationale: z.string().optional() }).optional(),
  /** What is called, such as a route. */
  operation: z.string(),
  /** The step as a phrase: "Read the run's logs". */
  title: z.string(),
  /** Only its connection reads this. */
  request: z.unknown(),
});
export type Effect = z.infer<typeof effectSchema>;
export type Ruling = Pick<Effect, 'access' | 'routine'>;

/** `before` is absent when nothing is known of it, and `after` when an update leaves the field out. */
const changeSchema = z.object({ field: z.string(), before: z.string().optional(), after: z.string().optional() });
export type Change = z.infer<typeof changeSchema>;

const matchesSchema = z.object({
  noun: z.string(),
  /** Absent when the console could not be asked. */
  count: z.number().optional(),
  /** The count is that of one page. */
  atLeast: z.boolean().optional(),
  sample: z.array(z.string()),
  /** The present state of each one in `sample`. */
  states: z.array(z.string()).optional(),
  everything: z.boolean(),
});
export type Matches = z.infer<typeof matchesSchema>;

/** A value that the person types on the card. `field` is its dotted path in the body. */
const secretSlotSchema = z.object({ field: z.string(), required: z.boolean() });
export type SecretSlot = z.infer<typeof secretSlotSchema>;
export type TypedSecrets = Record<string, string>;

/** What a card says of an effect. Its wording never comes from the model. */
export const previewSchema = z.object({
  /** Any connection but the page's own console. `site` is an origin that the browser must permit first. */
  elsewhere: z.object({ name: z.string(), colour: colourSchema.optional(), site: z.string().optional() }).optional(),
  sentence: z.string().optional(),
  /** Names the act on the button: "delete" gives "Yes, delete". */
  verb: z.string().optional(),
  /** The name of the thing that will change. */
  target: z.string().optional(),
  consequences: z.array(z.string()).optional(),
  changes: z.array(changeSchema).optional(),
  /** What the console will assume for the fields that the call leaves out. */
  defaults: z.array(changeSchema).optional(),
  matches: matchesSchema.optional(),
  /** A profile's sentence and its list of what is touched say what the fields come to. */
  isSummarised: z.boolean().optional(),
  secrets: z.array(secretSlotSchema).optional(),
  /** Names of fields that would hold a secret, should an edit add them. */
  secretFields: z.array(z.string()).optional(),
  /** Why the preview is incomplete. */
  problem: z.string().optional(),
  /** The exact request, as text. */
  request: z.string().optional(),
  /** The tool's arguments in their normal form, from which Edit starts. */
  arguments: z.string().optional(),
  /** A digest of the target's state, to notice a change that the card would not show. */
  basis: z.string().optional(),
});
export type Preview = z.infer<typeof previewSchema>;

/** The tool call that takes a write back, and the `basis` of its target as the write left it. */
export const inverseSchema = z.object({ tool: z.string(), arguments: z.string(), basis: z.string().optional() });
export type Inverse = z.infer<typeof inverseSchema>;

export const receiptOutcomeSchema = z.enum([
  'done',
  'partly',
  'unchanged',
  'refused',
  'failed',
  'unknown',
  'rejected',
  'under_way',
  'sent',
]);
export type ReceiptOutcome = z.infer<typeof receiptOutcomeSchema>;

/** What a read-back starts from: the forecast's `baseline`, and the answer to the write. */
export const evidenceSchema = z.object({
  baseline: z.unknown().optional(),
  httpStatus: z.number().optional(),
  data: z.unknown().optional(),
  location: z.string().optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

/** What became of a write. */
export interface Finding {
  outcome: ReceiptOutcome;
  /** What did and did not take, or the console's reason. */
  detail?: string;
  /** Only a true inverse. That of a bulk write may take several calls. */
  inverse?: Inverse | Inverse[];
  /** For the model: which things changed, and from what. */
  earlier?: string;
}

export interface Outcome {
  status: 'done' | 'failed' | 'unknown';
  httpStatus?: number;
  data: unknown;
  /** A list's total, where a response header gives it. */
  total?: number;
  /** The next page, where response headers give it. `false` when they say that there is none. */
  next?: Partial<Record<'link' | 'page' | 'offset' | 'cursor', string>> | false;
  /** The `Location` of a success, as an absolute address: what was made, or where to follow work that was accepted. */
  location?: string;
  /** The other response headers that the operation's document declares, such as `etag`, by lower-case name. */
  headers?: Record<string, string>;
  /** Names of fields in `data` that its schema or profile calls secret. */
  secretFields?: readonly string[];
}

/** A write keeps its status, since it has been made whatever its answer looks like. */
export function withinDepth(outcome: Outcome, access: Access): Outcome {
  if (!isTooDeep(outcome.data)) return outcome;
  const data = `The response is nested more than ${MAX_DEPTH} levels deep, which is the most that can be read.`;
  return { ...outcome, data, status: access === 'read' ? 'failed' : outcome.status };
}

/** Runs a read through the gate, which refuses anything else and redacts what comes back. */
export type GateRead = (effect: Effect) => Promise<Outcome>;

export interface Forecast extends Preview {
  /** The access that holds now that the target's state is known. */
  ruling?: Ruling;
  /** The state before the write, as JSON. Only its connection's `readBack` reads this. */
  baseline?: unknown;
  /** For a proposal, asked once it is applied. Gives nothing unless the inverse is a true one. */
  inverse?(outcome: Outcome): Promise<Inverse | undefined>;
}

/** The screen that shows a connection's data. */
export interface Display {
  holdsUnsavedInput(): Promise<boolean>;
  refresh(): Promise<void>;
}

export interface Connection {
  id: string;
  /**
   * `own` is the conversation's console and its page, and `peer` a connected console. What goes to any other is sealed,
   * and holds a real person only once that has been approved.
   */
  side?: 'own' | 'peer';
  writeMode(): Promise<WriteMode>;
  identify(): Promise<Identity>;
  /** A browser asks for a site only during a click, so such an effect needs a card whatever its access. */
  lacksPermission?(effect: Effect): Promise<boolean>;
  preview(effect: Effect, read: GateRead): Promise<Forecast>;
  /** Throws a `Failure` only when the request surely had no effect. */
  send(effect: Effect, signal: AbortSignal, secrets?: TypedSecrets): Promise<Outcome>;
  /** Reads what an accepted write should have changed. Without it, such a write is only `sent`. */
  readBack?(effect: Effect, evidence: Evidence, read: GateRead): Promise<Finding>;
  /** Asked after a read got no answer. Gives the problem if the connection as a whole is down. */
  outage?(): Promise<Problem | undefined>;
  /** The person's own credentials, which are redacted from every connection's results. */
  credentialValues?(): Promise<string[]>;
  display?: Display;
}
