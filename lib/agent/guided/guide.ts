import type { JsonObject } from '../../domain/json.ts';
import type { Model, ModelReply, ModelRequest, ServedModel, ToolRole } from '../../domain/model.ts';
import { Dialogue } from './dialogue.ts';
import { Grounds, namesByNumber, namesIn, screensFor, withoutTimes } from './grounds.ts';
import { isKind, KINDS, type Kind, type Sorting, sortingOf } from './kinds.ts';
import { type MenuItem, moveItem, OperationMenu, type Surroundings, type ToolInput, toolItem } from './menu.ts';
import {
  ANSWER,
  answerPrompt,
  argumentsPrompt,
  callPrompt,
  changesReport,
  insteadNote,
  kindPrompt,
  lookUpPrompt,
  NOTHING_READ,
  namesTime,
  REPEAT_PROMPT,
  TIME_PROMPT,
} from './prompts.ts';
import {
  clausesLeft,
  hasNothing,
  isSentInVain,
  isSettled,
  type Leave,
  leaveFor,
  misusedIn,
  namedInVain,
  type Turn,
  turnOf,
} from './turn.ts';

const MOST_PARAMETERS = 5e9;
const FOUND_BY_A_SEARCH = 6;

/** From the server's own count, or else from a name such as `llama3.2:3b`. In `30B-A3B` the first size counts. */
export function needsGuiding(name: string, served: ServedModel = {}): boolean {
  const [, billions, millions] = /(?<![\w.])(?:(\d{1,3}(?:\.\d{1,2})?)b|(\d{3})m)(?![a-z\d])/i.exec(name) ?? [];
  const parameters = served.parameters ?? (billions ? Number(billions) * 1e9 : Number(millions) * 1e6);
  return served.takesTools === false || parameters < MOST_PARAMETERS;
}

interface Offer {
  items: MenuItem[];
  notes: string[];
  /** The console's other operations. An open editor leaves none. */
  menu?: OperationMenu;
}

/** One step of the loop for a guided model. */
class GuidedStep {
  readonly #request: ModelRequest;
  readonly #dialogue: Dialogue;
  readonly #around: Surroundings;
  readonly #signal: AbortSignal;
  readonly #listed: string[] = [];
  readonly #turn: Turn;

  constructor(request: ModelRequest, dialogue: Dialogue, around: Surroundings, signal: AbortSignal) {
    this.#request = request;
    this.#dialogue = dialogue;
    this.#around = around;
    this.#signal = signal;
    this.#turn = turnOf(request.messages, request.tools);
  }

  get #kind(): Kind {
    const { kind = '' } = this.#turn;
    return isKind(kind) ? kind : 'information';
  }

  #toolWith(role: ToolRole): string | undefined {
    return this.#request.tools.find(({ hints }) => hints?.role === role)?.name;
  }

  async take(sorting: Sorting): Promise<ModelReply> {
    const outcome = (this.#turn.kind ? undefined : await this.#sort(sorting)) ?? (await this.#goOn());
    return this.#dialogue.reply({ kind: this.#turn.kind, listed: this.#listed }, outcome);
  }

  /** Gives the call, where one tool answers the message by itself. */
  async #sort({ options, direct }: Sorting): Promise<ToolInput | undefined> {
    const { said } = this.#turn;
    const { name, given } = await this.#dialogue.choose(kindPrompt(said), options);
    this.#turn.kind = name;
    const item = direct.find((one) => one.name === name);
    if (item?.role === 'keep') return item.toCall((await this.#dialogue.choose(argumentsPrompt(item), [item])).given);
    // With no name and nothing open, the latest failure would be explained, whatever the message is about.
    const [named] = this.#around.isBesideOne || !item?.takes?.some((one) => one.name === 'name') ? [] : namesIn(said);
    return item?.toCall(named && Object.keys(given).length === 0 ? { name: named } : given);
  }

  async #goOn(): Promise<ToolInput | string> {
    const turn = this.#turn;
    // People describe what is open in words of their own, which the model then takes for a name.
    if (turn.kind && this.#around.isBesideOne && namedInVain(turn) && !namesByNumber(turn))
      return { name: turn.kind, input: {} };
    const draft = this.#kind === 'change' && turn.steps.length === 0 && this.#toolWith('draft');
    if (draft) return { name: draft, input: {} };
    const leave = isSettled(turn) ? 'answer' : leaveFor(turn, this.#kind);
    const offer = leave === 'answer' && this.#kind !== 'change' ? undefined : await this.#offer();
    const call = offer && leave !== 'answer' && this.#canServe(offer) && (await this.#nextCall(offer, leave));
    if (call) return call;
    if (this.#kind === 'information' && hasNothing(turn) && misusedIn(turn)) return NOTHING_READ;
    const report = changesReport(turn);
    if (!report) return this.#dialogue.ask(answerPrompt(turn, this.#kind, offer?.notes ?? []));
    return [report, ...(await this.#answerToRest())].join('\n\n');
  }

  /** A message may ask a question beside its changes. */
  async #answerToRest(): Promise<string[]> {
    const said = clausesLeft(this.#turn).join('; ');
    if (!said || this.#turn.steps.at(-1)?.role !== 'read') return [];
    const { name } = await this.#dialogue.choose(kindPrompt(said), [{ name: 'change' }, { name: 'information' }]);
    return name === 'change'
      ? []
      : [await this.#dialogue.ask(answerPrompt({ ...this.#turn, said }, 'information', []))];
  }

  #canServe({ items, notes }: Offer): boolean {
    return (
      items.length > 0 && (this.#kind !== 'change' || notes.length === 0 || items.some(({ role }) => role === 'write'))
    );
  }

  async #offer(): Promise<Offer> {
    const { tools, messages } = this.#request;
    const [turn, kind] = [this.#turn, this.#kind];
    const roles: ToolRole[] = KINDS[kind].roles;
    // Offered a search any sooner, a small model searches for what it has just been shown.
    const maySearch = turn.steps.filter(({ isMistake }) => isMistake).length > 1 && turn.steps.at(-1)?.isMistake;
    const screens = this.#around.pointer?.screens ?? [];
    const own = tools.flatMap((tool) => {
      const role = tool.hints?.role;
      if (role === 'read' || role === 'write' || (role && !roles.includes(role))) return [];
      if ((role === 'field' && !this.#toolWith('form')) || (role === 'search' && !maySearch)) return [];
      return role === 'move' ? moveItem(tool, screens, screensFor(turn, screens)) : toolItem(tool);
    });
    // Given the API too, a small model edits an open draft through the API.
    if (kind === 'change' && this.#toolWith('draft'))
      return { items: own.filter(({ role }) => role === 'proposal'), notes: [] };
    const usable = await this.#around.operations.search({}, this.#signal);
    const menu = new OperationMenu(this.#around, tools, usable.operations, turn);
    const searched = messages
      .slice(messages.findLastIndex(({ role }) => role === 'user'))
      .flatMap((message) => (message.role === 'tool' ? (message.hints?.routes?.slice(0, FOUND_BY_A_SEARCH) ?? []) : []))
      .flatMap(({ route, reads }) => menu.item(route, undefined, reads) ?? []);
    const called = turn.steps.flatMap(({ route }) => (route && menu.has(route) && menu.item(route)) || []);
    const { items, notes } = await menu.forMessage(kind === 'change', this.#signal);
    // Held to another call after a write that failed, a small model takes any other write.
    const last = turn.steps.at(-1);
    const fitting = [...items, ...own, ...searched, ...called]
      .filter(({ role }) => !role || roles.includes(role))
      .filter(({ role, route }) => role !== 'write' || !isSentInVain(last) || route === last?.route);
    return { items: [...Map.groupBy(fitting, ({ name }) => name).values()].flatMap(([one]) => one ?? []), notes, menu };
  }

  #isNew({ name, input }: ToolInput): boolean {
    return !this.#turn.steps.some(({ written }) => written === name + JSON.stringify(input));
  }

  #isOpenAlready({ screen, ...ids }: JsonObject): boolean {
    const { pointer } = this.#around;
    return screen === pointer?.screen && Object.entries(ids).every(([name, id]) => pointer?.open[name] === id);
  }

  /** Nothing where the model is done, or goes round in circles. A second try has its own words, and no third follows. */
  async #nextCall(offer: Offer, leave: Leave, retry?: string): Promise<ToolInput | undefined> {
    const turn = this.#turn;
    const { items, menu } = offer;
    const again = (
      prompt: string,
      fits: (other: MenuItem) => boolean,
      next: Leave,
    ): Promise<ToolInput | undefined> | undefined =>
      retry || !items.some(fits) ? undefined : this.#nextCall({ ...offer, items: items.filter(fits) }, next, prompt);
    const fresh = retry ? [] : items.filter(({ name }) => !turn.listed.has(name));
    this.#listed.push(...fresh.map(({ name }) => name));
    const options = [...items, ...(leave === 'call' ? [] : [{ name: ANSWER }])];
    const choice = await this.#dialogue.choose(retry ?? callPrompt(turn, this.#kind, fresh, leave), options);
    const item = items.find(({ name }) => name === choice.name);
    if (!item) return undefined;
    const grounds = new Grounds(turn, this.#around.pointer?.open ?? {});
    const given = await this.#withAskedTimes(item, grounds.tidied(item, choice.given));
    const madeUp = grounds.madeUpId(item, given);
    // Told to add a sentence, a small model writes that sentence over a text that it has never seen.
    const first = madeUp ? menu?.lookUp(madeUp.source ?? '', given) : menu?.readBefore(item, given);
    if (first && this.#isNew(first.item.toCall(first.given))) {
      this.#dialogue.note(insteadNote(first.item, madeUp?.name));
      return first.item.toCall(first.given);
    }
    const staysPut = item.role === 'move' && turn.steps.length === 0 && this.#isOpenAlready(given);
    if (madeUp || staysPut) return again(lookUpPrompt(madeUp?.name), ({ role }) => role === 'read', 'call');
    if (!this.#isNew(item.toCall(given))) {
      const isUnfinished = leave === 'call' || (this.#kind === 'change' && clausesLeft(turn).length > 0);
      return isUnfinished ? again(REPEAT_PROMPT, (other) => other !== item, leave) : undefined;
    }
    if (JSON.stringify(given) !== JSON.stringify(choice.given)) this.#dialogue.amend({ name: item.name, given });
    return item.toCall(given);
  }

  /** A small model limits a read to today unasked. Code reads times in English only, so the model has the last word. */
  async #withAskedTimes(item: MenuItem, given: JsonObject): Promise<JsonObject> {
    const timeless = withoutTimes(given);
    const isDoubtful = item.role === 'read' && JSON.stringify(timeless) !== JSON.stringify(given);
    if (!isDoubtful || namesTime(this.#turn.typed)) return given;
    const { name } = await this.#dialogue.choose(TIME_PROMPT, [{ name: 'yes' }, { name: 'no' }]);
    return name === 'yes' ? given : timeless;
  }
}

/**
 * Lets a model of a few billion parameters work on any server that takes a JSON schema. The model first says what kind
 * of thing the message asks for. It is then offered only the calls that serve that, and held to finishing it.
 */
export function withGuide(model: Model, surroundings: () => Promise<Surroundings>): Model {
  return async (request, signal, onProgress) => {
    if (request.tools.length === 0) return model(request, signal, onProgress);
    const sorting = sortingOf(request.tools);
    const instructions = `${request.instructions}\n\n${sorting.instructions}`;
    const dialogue = new Dialogue({ ...request, instructions }, sorting.examples, (one, isShown) =>
      model(one, signal, (live) => onProgress(isShown ? live : { ...live, text: '' })),
    );
    return new GuidedStep(request, dialogue, await surroundings(), signal).take(sorting);
  };
}
