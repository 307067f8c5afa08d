import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { mapStrings } from '../domain/json.ts';
import type { Model, ModelMessage } from '../domain/model.ts';
import type { KnownSecrets, Sealed, Vault } from '../domain/secrets.ts';
import { MASKED_DOMAIN, type People, reveal, revealText, standInsIn } from '../domain/stand-ins.ts';
import { fingerprintsOf, replaceAlone, valueRedactor } from './known-values.ts';
import { redact } from './redact.ts';
import { redactShapes } from './secret-shapes.ts';

const STAND_IN_BYTES = 6;
/** Latin letters come first, since Chinese or Korean goes on after an address without a space. */
const AT_DOMAIN =
  /(@|%40)((?:[\p{sc=Latin}\d-]{1,63}\.){1,9}\p{sc=Latin}{2,24}|(?:[\p{L}\p{N}-]{1,63}\.){1,9}\p{L}{2,24})/gu;
const LOCAL_PART = /(?<=((?:%2B|[\p{L}\p{N}._+-]|(?<=\p{L})'(?=\p{L})){1,64}))/uy;
/** What is joined to an address and no part of it: the `n` of `\n`, the end of a colour, or unspaced words. */
const JOINED =
  /(?<=\\)(?:u[\da-f]{4}|[nrt])|(?<=%)[\da-f]{2}|(?<=(?:\p{Cc}|\\u001b)\[[\d;]{0,40})\d{0,3}m|[^@]{0,63}[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}](?=[a-z\d])/iuy;
const LOOK_BACK = 100;
/** As in `logo@2x.png` or `getty@tty1.service`. */
const FILE_NAME = /\.(?:png|jpe?g|gif|svg|webp|js|css|json|tgz|service)$/;
/** The user of a database's address, or of a Git remote. */
const NO_MAILBOX = /:\/\/[^\s/?#"',;|]*$|(?<![\w.+-])git$/;

/** Gives each person one stand-in, in whatever case they are spelt, and notes whom it has met. */
export class StandIns {
  readonly #key: Uint8Array;
  readonly #byValue = new Map<string, string>();
  #met: People = {};

  constructor(key: string) {
    this.#key = utf8ToBytes(key);
  }

  of(value: string): string {
    let standIn = this.#byValue.get(value);
    if (standIn === undefined) {
      const spelling = value.trim().replace(/\s+/g, ' ').normalize().toLowerCase();
      standIn = `person-${bytesToHex(hmac(sha256, this.#key, utf8ToBytes(spelling)).subarray(0, STAND_IN_BYTES))}`;
      this.#byValue.set(value, standIn);
      this.#met[standIn] ??= value;
    }
    return standIn;
  }

  maskEmails(text: string): string {
    if (!text.includes('@') && !text.includes('%40')) return text;
    let masked = '';
    let copied = 0;
    for (const { 0: found, 1: at, 2: domain = '', index } of text.matchAll(AT_DOMAIN)) {
      LOCAL_PART.lastIndex = index;
      const before = LOCAL_PART.exec(text)?.[1];
      if (!before || domain === MASKED_DOMAIN || FILE_NAME.test(domain)) continue;
      const start = Math.max(copied, index - before.length);
      const lead = text.slice(Math.max(0, start - LOOK_BACK), index);
      JOINED.lastIndex = Math.min(start, LOOK_BACK);
      const local = text.slice(start + (JOINED.exec(lead)?.[0].length ?? 0), index);
      if (!local || NO_MAILBOX.test(lead)) continue;
      const standIn = this.of(`${local.replaceAll('%2B', '+')}@${domain}`);
      masked += `${text.slice(copied, index - local.length)}${standIn}${at}${MASKED_DOMAIN}`;
      copied = index + found.length;
    }
    return masked + text.slice(copied);
  }

  /** Those met since this was last asked, if any. */
  takeMet(): People | undefined {
    const met = this.#met;
    this.#met = {};
    return Object.keys(met).length > 0 ? met : undefined;
  }
}

export interface OutletOptions {
  vault: Vault;
  masksPeople(): Promise<boolean>;
  /** The person's own tokens and cookies, as they are now. */
  credentials(): Promise<string[]>;
}

/**
 * The one way out. What a connection answers is admitted through it before anything selects from it or shortens it, and
 * whatever leaves for a model, a webhook, a notification or another service is sealed by it.
 */
export class Outlet {
  readonly #options: OutletOptions;
  /** By source, since a connected console gets back only the people whom it named itself. */
  readonly #standIns = new Map<string | undefined, StandIns>();
  #key?: string;
  #masks?: boolean;
  #known?: KnownSecrets;

  constructor(options: OutletOptions) {
    this.#options = options;
  }

  /** Nothing while masking is off. */
  async #maskingKey(): Promise<string | undefined> {
    this.#masks ??= await this.#options.masksPeople();
    if (this.#masks) this.#key ??= await this.#options.vault.readKey();
    return this.#key;
  }

  /** Asks afresh, since a cookie may have been renewed, or masking turned on. */
  async known(): Promise<KnownSecrets> {
    const { vault, credentials } = this.#options;
    this.#masks ||= undefined;
    const [values, fingerprints] = await Promise.all([credentials(), vault.readFingerprints(), this.#maskingKey()]);
    this.#known = { values, fingerprints };
    return this.#known;
  }

  /** A console may repeat what was typed on a card in any later result. */
  async remember(typed: readonly string[]): Promise<void> {
    const { vault } = this.#options;
    if (typed.length === 0) return;
    const salt = await vault.readKey();
    await vault.addFingerprints(typed.flatMap((value) => fingerprintsOf(value, `secret:${salt}`)));
  }

  async mask<Data>(data: Data, source?: string): Promise<Data> {
    const key = await this.#maskingKey();
    if (key === undefined) return data;
    const standIns = this.#standIns.get(source) ?? new StandIns(key);
    this.#standIns.set(source, standIns);
    const masked = mapStrings(data, (text) => standIns.maskEmails(text));
    const people = standIns.takeMet();
    // Nothing may fail between a write and its result. A stand-in that was not stored stays one, and is never written.
    if (people) await this.#options.vault.addPeople(people, source).catch(() => this.#standIns.delete(source));
    return masked;
  }

  /** For what the person typed, before it is stored. Its people are masked only as it leaves. */
  async redact<Data>(typed: Data): Promise<Data> {
    return redact(typed, await this.known()) as Data;
  }

  /** The real names behind the stand-ins in `revealed` come back, in an edit or an answer. This masks them again. */
  async concealer(revealed: unknown): Promise<<Data>(data: Data) => Data> {
    const standIns = [...new Set(standInsIn(revealed))];
    if (standIns.length === 0) return (data) => data;
    const people = await this.#options.vault.readPeople();
    const names = standIns
      .map((standIn) => ({ standIn, name: revealText(standIn, { people }) }))
      // An address is masked as it leaves, wherever it came from.
      .filter(({ standIn, name }) => standIn in people && (!name.includes('@') || name.includes(' ')))
      .sort((a, b) => b.name.length - a.name.length);
    return (data) =>
      mapStrings(data, (text) => names.reduce((rest, { standIn, name }) => replaceAlone(rest, name, standIn), text));
  }

  /** Data as it comes in, whole, while the names of its fields still tell what is secret. */
  async admit<Data>(data: Data, known?: KnownSecrets, source?: string): Promise<Sealed<Data>> {
    return this.mask(redact(data, known ?? (await this.known())) as Sealed<Data>, source);
  }

  /**
   * Anything as it leaves. Names are not judged again: `password: string` in a description is no secret. The same text
   * always gives the same bytes, so requests still only append.
   */
  async seal<Data>(data: Data): Promise<Sealed<Data>> {
    const { values, fingerprints } = this.#known ?? (await this.known());
    const redactValues = valueRedactor({ values, fingerprints: fingerprints?.filter(({ isPlain }) => !isPlain) });
    return this.mask(mapStrings(data, (text) => redactShapes(redactValues(text))) as Sealed<Data>);
  }

  /** With a `source`, only the people whom it named. */
  async reveal<Data>(data: Data, { home, source }: { home?: string; source?: string }): Promise<Data> {
    if (standInsIn(data).length === 0) return data;
    return reveal(data, { people: await this.#options.vault.readPeople(source), home });
  }

  /** Whether a stand-in would be left in `data`, in an address or because nobody knows whom it stands for. */
  async cannotReveal(data: unknown, home: string | undefined): Promise<boolean> {
    if (standInsIn(data).length === 0) return false;
    const people = await this.#options.vault.readPeople();
    const revealed = JSON.stringify(reveal(data, { people, home }));
    return standInsIn(revealed).some(
      (standIn) => standIn in people || revealed.includes(`${standIn}@${MASKED_DOMAIN}`),
    );
  }

  /** Each part of a request is sealed once, so a late step costs what an early one does. */
  guard(model: Model): Sealed<Model> {
    const sealed = new Map<unknown, unknown>();
    const once = async <Part>(id: unknown, seal: () => Promise<Part>): Promise<Part> => {
      if (!sealed.has(id)) sealed.set(id, await seal());
      return sealed.get(id) as Part;
    };
    const sealMessage = async (message: ModelMessage): Promise<ModelMessage> => {
      const text = await this.seal(message.text);
      if (message.role !== 'assistant') return { ...message, text };
      const given = await this.seal(message.toolCalls.map((call) => call.arguments));
      const toolCalls = message.toolCalls.map((call, index) => ({ ...call, arguments: given[index] ?? '' }));
      return { ...message, text, toolCalls, ...(message.guidance && { guidance: await this.seal(message.guidance) }) };
    };
    const guarded: Model = async (request, ...rest) => {
      const instructions = await once(request.instructions, () => this.seal(request.instructions));
      const tools = await once(JSON.stringify(request.tools), () => this.seal(request.tools));
      const messages: ModelMessage[] = [];
      for (const message of request.messages) messages.push(await once(message, () => sealMessage(message)));
      return model({ ...request, instructions, tools, messages }, ...rest);
    };
    return guarded as Sealed<Model>;
  }
}
