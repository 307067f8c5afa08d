import type { PlainRead } from '../../catalog/operation.ts';
import { clip } from '../../catalog/results/fields.ts';
import { findList } from '../../catalog/results/find-list.ts';
import type { ConsoleFacts } from '../../connections/integrations.ts';
import type { Diagnosis } from '../../domain/diagnosis.ts';
import { Failure } from '../../domain/failure.ts';
import { isJsonObject, type JsonObject, objectAt } from '../../domain/json.ts';
import type { SubjectRules } from '../../profiles/schema/runs.ts';
import { causeIn, errorLineOf } from './cause-lines.ts';
import { type Fetch, linesOf, messagesIn, type Reach } from './console-runs.ts';
import type { Explanation, Finding } from './explain.ts';
import {
  type Found,
  Inquiry,
  kindsOf,
  lastTimeOf,
  PLACEHOLDER,
  phaseOf,
  type Read,
  stateOf,
  subjectOf,
} from './subjects.ts';
import { written } from './write-up.ts';

const MAX_READS = 12;
const MAX_DEPTH = 2;
const MAX_ROWS = 200;
const TRIED_OF_EACH = 2;
const TRIED_AS_OPEN = 3;
const TRIED_AS_ID = 4;

const RUN = /(run|job|task|execution|build|workflow|instanc|step|stag|pipelin|attempt)$/;
// Nobody chose these reads, so each must be named in full by words that cannot mean an act.
const CHILDREN =
  /^((task|job|step|dag|flow|workflow|pipeline|child|sub) )?(runs|jobs|tasks|executions|builds|instances|steps|stages|attempts|children)$/;
const LOG = /^((console|task|job|build|run|event) )?(logs?|stderr|output|console|trace)( (download|text|raw|file))?$/;
const HISTORY = /^(events|history)$/;
const GENERIC_ID = /^(id|name|key|uuid|slug)$/;

type Slot = PlainRead['slots'][number];
/** The ids that are known, under whatever name they came. */
type Ids = Record<string, string>;

/** One thing of the console, with the ids that reach what lies below it. */
interface Thing extends Found {
  resource: string;
  ids: Ids;
}

const squashed = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');
const isPlain = (value: unknown): value is string | number => typeof value === 'string' || typeof value === 'number';
const nameOf = ({ name, noun }: Slot): string =>
  GENERIC_ID.test(name) ? `${noun.replaceAll(' ', '_')}_${name}` : name;

/** An id goes by its parameter's name, or by its resource's: `dag_id`, `flow-run.id`, `jobId`. */
function idFor(slot: Slot, ids: Ids): string | undefined {
  const names = [nameOf(slot), `${slot.noun} id`, `${slot.noun}s id`, `${slot.noun}s ${slot.name}`].map(squashed);
  // What was given, or found on the way, comes after what the screen has.
  return Object.entries(ids).findLast(([own]) => names.includes(squashed(own)))?.[1];
}

/** What a path wants beyond ids, such as the number of an attempt, is a field of the thing. */
function fieldFor({ name }: Slot, row: JsonObject): string | undefined {
  const value = row[name] ?? row[name.replace(/^[a-z]+_(?=.*_)/, '')];
  return isPlain(value) && !GENERIC_ID.test(name) ? String(value) : undefined;
}

function kindOf(noun: string): SubjectRules {
  const state = 'run.state.type || run.state || run.conclusion || run.status || (run.*.status)[0]';
  return { kind: noun, noun, state, ids: {} };
}

const readsRun = ({ slots }: PlainRead): boolean => RUN.test(slots.at(-1)?.resource ?? '');

/** The reads of one thing itself that these ids fill, the narrowest thing first. */
function ownReads(reads: readonly PlainRead[], ids: Ids): PlainRead[] {
  return reads
    .filter(({ slots, about }) => about === '' && slots.length > 0 && slots.every((slot) => idFor(slot, ids)))
    .sort(
      (one, other) =>
        other.slots.length - one.slots.length ||
        Number(readsRun(other)) - Number(readsRun(one)) ||
        one.route.length - other.route.length,
    );
}

/** A walk from what is open to its failed parts and their logs, by the shapes of the catalog's routes. */
class Walk {
  readonly inquiry: Inquiry;
  /** What was left unchecked, though no read failed. */
  readonly notes: string[] = [];
  readonly #reads: readonly PlainRead[];
  #left = MAX_READS;

  constructor(inquiry: Inquiry) {
    this.inquiry = inquiry;
    this.#reads = inquiry.reach.session.plainReads();
  }

  get isSpent(): boolean {
    return this.#left < 0;
  }

  async #send(
    what: string | undefined,
    read: PlainRead,
    ids: Ids,
    row: JsonObject = {},
    maxRows?: number,
  ): Promise<Read | undefined> {
    if (--this.#left < 0) return undefined;
    const values = Object.fromEntries(read.slots.map((slot) => [slot.name, idFor(slot, ids) ?? fieldFor(slot, row)]));
    // These tell one of a thing's several forms from another: a mapped task, or one run of a workflow.
    const narrowing = read.options.flatMap((name) => {
      const isAlone = /index$/i.test(name) && !read.options.includes(name.replace(/index$/i, 'id'));
      const own = isAlone ? row[name] : undefined;
      const value =
        own ?? Object.entries(ids).find(([id]) => name.includes('.') && squashed(name).endsWith(squashed(id)))?.[1];
      return isPlain(value) ? [[name, value]] : [];
    });
    // The values go in as facts, so that nothing in an id is taken for a template.
    const facts = { values, query: Object.fromEntries(narrowing) };
    const placed = (from: keyof typeof facts): JsonObject =>
      Object.fromEntries(Object.keys(facts[from]).map((name) => [name, `{{${from}.${JSON.stringify(name)}}}`]));
    const call =
      read.idsIn === 'body' ? { body: placed('values') } : { path: placed('values'), query: placed('query') };
    return this.inquiry.read(what, { route: read.route, ...call }, facts, maxRows);
  }

  #thing(slot: Slot, row: unknown, read: Read, ids: Ids): Thing {
    const name = `name || display_name || title || ${JSON.stringify(slot.name)} || id || \`${JSON.stringify(idFor(slot, ids) ?? '').replaceAll('`', '')}\``;
    return { kind: { ...kindOf(slot.noun), name }, row, read, resource: slot.resource, ids };
  }

  /** The narrowest thing that has a state: a mapped task may not be readable by itself, where its run is. */
  async open(ids: Ids, tries = TRIED_AS_OPEN): Promise<Thing | Read | undefined> {
    let first: Thing | Read | undefined;
    for (const own of ownReads(this.#reads, ids).slice(0, tries)) {
      const read = await this.#send(undefined, own, ids);
      const slot = own.slots.at(-1);
      const thing = read && slot && isJsonObject(read.data) ? this.#thing(slot, read.data, read, ids) : undefined;
      if (thing && (stateOf(thing) || (!first && own.slots.length === 1))) return thing;
      first ??= thing ?? read;
    }
    return first;
  }

  /** An id that no parameter claims is tried as the open thing's, and as that of each kind of run. */
  async named(id: string, ids: Ids): Promise<Thing | Read | undefined> {
    const known = ownReads(this.#reads, ids).map(({ slots }) => slots);
    const claimed = known.find((path) => path.slice(-1).some((slot) => idFor(slot, ids) === id));
    const alone = this.#reads.filter((read) => read.about === '' && read.slots.length === 1 && readsRun(read));
    const paths = claimed ? [claimed] : [...known.slice(0, 1), ...alone.map(({ slots }) => slots)];
    const tries = paths.map((path) =>
      Object.fromEntries(path.map((slot) => [nameOf(slot), slot === path.at(-1) ? id : (idFor(slot, ids) ?? '')])),
    );
    let refused: Read | undefined;
    for (const one of [...new Map(tries.map((one) => [JSON.stringify(one), one])).values()].slice(0, TRIED_AS_ID)) {
      const found = await this.open(one, 1);
      if (found && 'row' in found) return found;
      refused ??= found;
    }
    return refused;
  }

  /** The reads below a thing whose subject fits the pattern, the plainest first. */
  #below(thing: Thing, pattern: RegExp): PlainRead[] {
    const row = objectAt(thing.row);
    return this.#reads
      .filter(({ slots, about }) => {
        const at = slots.findIndex(({ resource }) => resource === thing.resource);
        const later = slots.slice(at + 1);
        return (
          at >= 0 &&
          slots.slice(0, at + 1).every((slot) => idFor(slot, thing.ids)) &&
          later.every((slot) => pattern.test(slot.noun) && fieldFor(slot, row)) &&
          (later.length > 0 ? about === '' : pattern.test(about))
        );
      })
      .sort((one, other) => one.route.length - other.route.length)
      .slice(0, TRIED_OF_EACH);
  }

  /** The things that it holds and that have a state, the oldest first. */
  async children(thing: Thing): Promise<{ things: Thing[]; isCut: boolean }> {
    const lists = this.#below(thing, CHILDREN).filter(({ about }) => about !== '');
    const found = await Promise.all(
      lists.map(async (list) => {
        const read = await this.#send(`its ${list.about}`, list, thing.ids, {}, MAX_ROWS);
        const slot = this.#reads.flatMap(({ slots }) => slots).find(({ resource }) => resource === list.resource);
        return (findList(read?.data)?.items ?? []).filter(isJsonObject).flatMap((row) => {
          const own = slot ?? { name: 'id', noun: list.about.replace(/s$/, ''), resource: list.resource };
          const id = row[own.name] ?? row.id ?? row.name;
          const child =
            read && this.#thing(own, row, read, { ...thing.ids, [nameOf(own)]: isPlain(id) ? String(id) : '' });
          return child && stateOf(child) ? child : [];
        });
      }),
    );
    const things = found.flat().sort((one, other) => (lastTimeOf(one) ?? 0) - (lastTimeOf(other) ?? 0));
    return { things, isCut: found.some(({ length }) => length >= MAX_ROWS) };
  }

  /** From its log, or else its history, or else its own record. */
  async #ownCause(thing: Thing): Promise<Explanation> {
    const { reach } = this.inquiry;
    const explained = (read: Read | undefined): Explanation => {
      const lines = read && !read.problem ? linesOf(reach, read.call.operationId, read.data) : [];
      const cause = causeIn(lines, errorLineOf(messagesIn(thing.row)));
      const cited = cause?.lines.map(
        ({ at, text }): Finding =>
          at < lines.length ? { text, from: read, place: { lines, at } } : { text, from: thing.read },
      );
      return { cause: cited ?? [], context: [], isWeak: cause?.isVague ?? true, isGuess: cause?.isGuess };
    };
    let best = explained(undefined);
    for (const source of [...this.#below(thing, LOG), ...this.#below(thing, HISTORY)]) {
      const what = `the log of ${thing.kind.noun} ${subjectOf(reach, thing).name}`;
      const found = explained(await this.#send(what, source, thing.ids, objectAt(thing.row)));
      if (!found.isWeak) return found;
      if (best.cause.length === 0) best = found;
    }
    return best;
  }

  async explain(thing: Thing, depth = 0): Promise<Explanation> {
    const { things = [], isCut } = depth < MAX_DEPTH ? await this.children(thing) : {};
    if (isCut) this.notes.push(`all of its steps (only the first ${MAX_ROWS} were read)`);
    const failed = things.find((child) => phaseOf(child) === 'failed');
    const inner = failed && (await this.explain(failed, depth + 1));
    const own = inner && !inner.isWeak ? undefined : await this.#ownCause(thing);
    const best = own && (!inner || !own.isWeak || inner.cause.length === 0) ? own : inner;
    return { cause: [], context: [], isWeak: true, ...best, step: inner?.step ?? failed };
  }
}

/** Whether the profile describes runs, or the catalog has anything that looks like a run or a log. */
export function canDiagnose(session: ConsoleFacts): boolean {
  if (kindsOf(session.profile).length > 0) return true;
  return session.plainReads().some((read) => readsRun(read) || (read.slots.length > 0 && LOG.test(read.about)));
}

export function namesRun(session: ConsoleFacts, open: Ids): boolean {
  return ownReads(session.plainReads(), open).some(readsRun);
}

async function findThing(walk: Walk, given: JsonObject, onScreen: Ids): Promise<Thing> {
  const entries = Object.entries(given).flatMap(([name, value]) =>
    isPlain(value) && !PLACEHOLDER.test(String(value)) && !Object.values(onScreen).includes(String(value))
      ? [[name, String(value)] as const]
      : [],
  );
  const id = entries.at(-1)?.[1];
  const ids = { ...onScreen, ...Object.fromEntries(entries) };
  const found = await (id === undefined ? walk.open(onScreen) : walk.named(id, ids));
  if (found && 'row' in found) return found;
  const subject = id === undefined ? 'What is open' : `"${id}"`;
  const reason = found?.problem
    ? `${subject} could not be read: ${clip(found.problem, 200)}`
    : 'The address names no run that the API is known to read. Open the run first.';
  throw new Failure('bad_input', `${reason}\nSearch the operations for the run and its log.`, reason);
}

/** What `diagnose` can do from the address and the catalog alone, in a few plain reads. */
export async function diagnoseUnprofiled(
  reach: Reach,
  given: JsonObject,
  fetch: Fetch,
  { onScreen, now }: { onScreen: Ids; now: number },
): Promise<Diagnosis> {
  const walk = new Walk(new Inquiry(reach, [], fetch, now));
  const opened = await findThing(walk, given, onScreen);
  // What has no state of its own, such as a Dag, is explained by its latest run.
  const runs = phaseOf(opened) === 'unknown' ? await walk.children(opened) : undefined;
  if (runs?.isCut) walk.notes.push(`which run is the latest (there are over ${MAX_ROWS})`);
  const run = (runs?.isCut ? undefined : runs?.things.at(-1)) ?? opened;
  const phase = phaseOf(run);
  const verdict = phase === 'blocked' ? 'cancelled' : phase;
  const isExplained = verdict === 'failed' || (verdict === 'unknown' && !runs?.isCut);
  const explanation = isExplained ? await walk.explain(run, verdict === 'failed' ? 0 : MAX_DEPTH) : undefined;
  if (walk.isSpent) walk.notes.push(`anything beyond the first ${MAX_READS} reads`);
  if (phase === 'blocked') walk.notes.push('which earlier step kept it from running (open its run)');
  if (verdict === 'failed') walk.notes.push('the last good run and what changed (no profile says how)');
  if (verdict === 'waiting' || verdict === 'running')
    walk.notes.push('whether something holds it back (no profile says how)');
  const findings = { cause: [], context: [], isWeak: true, ...explanation };
  const diagnosis = written(walk.inquiry, {
    ...findings,
    verdict,
    run,
    definition: run === opened ? undefined : opened,
  });
  return { ...diagnosis, unchecked: [...diagnosis.unchecked, ...walk.notes.map((text) => ({ text }))] };
}
