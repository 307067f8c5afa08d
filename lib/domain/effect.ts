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

const effectOfKind = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({
    kind: z.literal(kind),
    connectionId: z.string(),
    access: accessSchema,
    /** A `write` that runs without asking. */
    routine: z.boolean(),
    /** What is called, such as a route. */
    operation: z.string(),
    /** The step as a phrase: "Read the run's logs". */
    title: z.string(),
    /** Only its connection reads this. */
    request: z.unknown(),
    ...shape,
  });

/** One exact request to a connection. Tools prepare effects; only the gate runs them. */
export const effectSchema = z.discriminatedUnion('kind', [
  /** Its access alone decides whether it asks. */
  effectOfKind('call', {}),
  /** A change to a draft or a form, which the person may take or leave. */
  effectOfKind('proposal', { rationale: z.string().optional() }),
  effectOfKind('hazard', { hazard: hazardSchema }),
  effectOfKind('disclosure', { disclosure: disclosureSchema }),
  /** The person stands to lose something by it, so that even a read asks first. */
  effectOfKind('loss', { loss: z.string() }),
  /** It gives the model the page's own text, on a console where the person has not allowed that for good. */
  effectOfKind('screen', {}),
]);
export type Effect = z.infer<typeof effectSchema>;
export type Ruling = Pick<Effect, 'access' | 'routine'>;

/** How the person is asked about an effect, and what follows from their answer. */
interface Terms {
  /** One that may build on the one before it is checked only once that one is settled, on a card of its own. */
  sharesCard: boolean;
  rejectionEndsRun: boolean;
  /** The age of an approval does not matter where the effect is refused if anything has changed. */
  approvalExpires: boolean;
  /** Otherwise pressing Undo is the person's word. */
  undoAsks: boolean;
  /** When it runs unasked, its receipt shows the card that it would have had. */
  keepsCard: boolean;
  /** The model reads the receipt before the tool's own output. */
  tellsReceipt: boolean;
}

const APPROVAL: Terms = {
  sharesCard: true,
  rejectionEndsRun: true,
  approvalExpires: true,
  undoAsks: true,
  keepsCard: false,
  tellsReceipt: true,
};
const OFFER: Terms = {
  sharesCard: false,
  rejectionEndsRun: false,
  approvalExpires: false,
  undoAsks: false,
  keepsCard: true,
  tellsReceipt: false,
};

export const termsOf = ({ kind }: Effect): Terms => (kind === 'proposal' ? OFFER : APPROVAL);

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

/** What any card can say. */
const said = {
  sentence: z.string().optional(),
  /** Names the act on the button: "delete" gives "Yes, delete". */
  verb: z.string().optional(),
  /** The button warns. */
  destroys: z.boolean().optional(),
  /** The name of the thing that will change. */
  target: z.string().optional(),
  consequences: z.array(z.string()).optional(),
  changes: z.array(changeSchema).optional(),
  /** The exact request, as text. */
  request: z.string().optional(),
  /** The tool's arguments in their normal form, from which Edit starts. */
  arguments: z.string().optional(),
  /** A digest of the target's state, to notice a change that the card would not show. */
  basis: z.string().optional(),
};

/** What a console's profile and its reads add. */
const foreseen = {
  ...said,
  /** What the console will assume for the fields that the call leaves out. */
  defaults: z.array(changeSchema),
  matches: matchesSchema.optional(),
  /** A profile's sentence and its list of what is touched say what the fields come to. */
  isSummarised: z.boolean().optional(),
  secrets: z.array(secretSlotSchema),
  /** Names of fields that would hold a secret, should an edit add them. */
  secretFields: z.array(z.string()),
  /** Why the preview is incomplete. */
  problem: z.string().optional(),
};

/** What a card says of an effect. Its wording never comes from the model. */
export const previewSchema = z.discriminatedUnion('kind', [
  /** A write to the conversation's own console. */
  z.object({ kind: z.literal('console'), ...foreseen }),
  /** A write to a console that the person has connected. */
  z.object({ kind: z.literal('peer'), ...foreseen, name: z.string(), colour: colourSchema.optional() }),
  /** A call to any other server, such as an MCP server. */
  z.object({ kind: z.literal('server'), ...said, name: z.string(), secrets: z.array(secretSlotSchema) }),
  /** `site` is an origin that the browser must permit first. */
  z.object({ kind: z.literal('web'), ...said, name: z.string(), site: z.string() }),
  /** `place` is the editor or form, which must still be open and unchanged when the person accepts. */
  z.object({
    kind: z.literal('proposal'),
    ...said,
    sentence: z.string(),
    changes: z.array(changeSchema),
    place: z.string(),
  }),
  /** `text` is exactly what the model would get. */
  z.object({ kind: z.literal('screen'), ...said, sentence: z.string(), text: z.string() }),
  /** Something that stays within the browser, such as leaving a screen or setting a goal. */
  z.object({
    kind: z.literal('local'),
    ...said,
    sentence: z.string(),
    /** When a schedule would run. They pass while the card waits, which is no reason to ask again. */
    nextTimes: z.array(z.string()).optional(),
    /** What a watcher's first look showed. That too may change while the card waits. */
    warnings: z.array(z.string()).optional(),
  }),
]);
export type Preview = z.infer<typeof previewSchema>;
export type PreviewOf<Kind extends Preview['kind']> = Extract<Preview, { kind: Kind }>;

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
  /** A watcher asks, and will ask again, so the read-back does not wait for what is under way. */
  isWatched: z.boolean().optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const endSchema = z.enum(['succeeded', 'failed', 'cancelled', 'ended']);

/** Work that goes on after its write has been answered, with all that a watcher needs to see its end. */
export const longChangeSchema = z.discriminatedUnion('kind', [
  /** A profile's `ends`, filled in for one write. */
  z.object({
    kind: z.literal('states'),
    name: z.string(),
    read: z.looseObject({ operationId: z.string() }),
    kept: z.unknown(),
    list: z.string().optional(),
    state: z.string(),
    states: z.record(z.string(), endSchema),
    ids: z.record(z.string(), z.string()).optional(),
  }),
  /** A write that is under way, and is read back until it no longer is. */
  z.object({ kind: z.literal('read_back'), name: z.string(), effect: effectSchema, evidence: evidenceSchema }),
]);
export type LongChange = z.infer<typeof longChangeSchema>;

/** What became of a write. */
export interface Finding {
  outcome: ReceiptOutcome;
  /** What did and did not take, or the console's reason. */
  detail?: string;
  /** Only a true inverse. That of a bulk write may take several calls. */
  inverse?: Inverse | Inverse[];
  /** For the model: which things changed, and from what. */
  earlier?: string;
  ends?: LongChange;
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

/** A preview, with what only the gate needs. */
export type Forecast<Kind extends Preview['kind'] = Preview['kind']> = PreviewOf<Kind> & {
  /** The access that holds now that the target's state is known. */
  ruling?: Ruling;
  /** The state before the write, as JSON. Only its connection's `readBack` reads this. */
  baseline?: unknown;
  /** Takes the place of `readBack` where a change is checked as it is made. */
  check?(outcome: Outcome): Promise<Finding>;
};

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
  /** Its previews compare with the page itself, and so get real values where others get the stand-ins that results hold. */
  previewsOnPage?: boolean;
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
