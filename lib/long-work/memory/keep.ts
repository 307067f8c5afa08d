import { Failure } from '../../domain/failure.ts';
import { type Owner, ownerKey } from '../../domain/installation.ts';
import { mapStrings } from '../../domain/json.ts';
import {
  type Fact,
  faultIn,
  type ImportPreview,
  isSameFact,
  MAX_MEMORY_FILE_LENGTH,
  oneLine,
  wordingOf,
} from '../../domain/memory.ts';
import { readMemoryFile } from '../../domain/memory-file.ts';
import { HELD, REDACTED } from '../../domain/secrets.ts';
import type { Memory } from '../../domain/shift.ts';
import type { Outlet } from '../../gate/outlet.ts';
import type { Settings } from '../../settings/schema.ts';
import { readSettings } from '../../settings/settings.ts';
import { readMemories } from '../../store/reads.ts';
import { putMemories } from '../../store/writes/memories.ts';
import { teamFacts } from './recall.ts';

/** Not the usual placeholder, which the gate refuses in any write. */
const LEFT_OUT = '[secret left out]';
const PLACEHOLDER = new RegExp(`${HELD.source}|${RegExp.escape(REDACTED)}`, 'g');
const KNOWN = 'This is remembered already.';

/** Says why a fact cannot join those that are kept. One that can is counted among them from then on. */
function admitter(kept: readonly Fact[], settings: Settings): (fact: Fact) => string | undefined {
  const byWording = Map.groupBy([...kept, ...teamFacts(settings)], wordingOf);
  let count = kept.length;
  return (fact) => {
    const alike = byWording.get(wordingOf(fact)) ?? [];
    if (alike.some((other) => isSameFact(other, fact))) return KNOWN;
    const full = `The limit of ${settings.memoryLimit.toLocaleString('en')} memories is reached. Delete one first.`;
    const fault = faultIn(fact.text) ?? (count >= settings.memoryLimit ? full : undefined);
    if (fault) return fault;
    byWording.set(wordingOf(fact), [...alike, fact]);
    count++;
    return undefined;
  };
}

async function settingsIfOn(): Promise<Settings> {
  const settings = await readSettings();
  if (!settings.memory) throw new Failure('refused', 'Memory is turned off.');
  return settings;
}

/** The one way in for one person's memories on one installation: from a card, a form or a file. */
export class MemoryKeeper {
  readonly #owner: Owner;
  readonly #outlet: Outlet;

  constructor(owner: Owner, outlet: Outlet) {
    this.#owner = owner;
    this.#outlet = outlet;
  }

  /** Redacted twice: some rules need the line breaks, and an unseen character can hide a secret from them all. */
  async #cleaned<Data>(data: Data): Promise<Data> {
    const joined = mapStrings(await this.#outlet.redact(data), oneLine);
    return mapStrings(await this.#outlet.redact(joined), (text) => text.replace(PLACEHOLDER, LEFT_OUT));
  }

  #stored({ text, about, signature }: Fact, at = Date.now()): Memory {
    const owner = this.#owner;
    return { id: crypto.randomUUID(), owner, ownerKey: ownerKey(owner), at, text, about, signature };
  }

  /** The fact as it would be kept, and nothing if it is kept already. Throws why it cannot be. */
  async check(given: Fact): Promise<Fact | undefined> {
    const [fact, kept, settings] = await Promise.all([this.#cleaned(given), readMemories(this.#owner), settingsIfOn()]);
    const refusal = admitter(kept, settings)(fact);
    if (refusal && refusal !== KNOWN) throw new Failure('refused', refusal);
    return refusal ? undefined : { ...fact, signature: given.signature };
  }

  /** With an `id`, it changes the text of that memory. */
  async save(given: Fact, id?: string): Promise<void> {
    const [fact, settings] = await Promise.all([this.#cleaned(given), settingsIfOn()]);
    await putMemories(this.#owner, (kept) => {
      const before = kept.find((memory) => memory.id === id);
      if (id && !before) throw new Failure('refused', 'This memory has been deleted.');
      const memory = before ? { ...before, text: fact.text } : this.#stored({ ...fact, signature: given.signature });
      const others = kept.filter((other) => other !== before);
      const refusal = admitter(others, before ? { ...settings, memoryLimit: Infinity } : settings)(memory);
      if (refusal) throw new Failure('refused', refusal);
      return [memory];
    });
  }

  /** Adds nothing unless it `isAccepted`. */
  async importFile(text: string, isAccepted: boolean): Promise<ImportPreview> {
    if (text.length > MAX_MEMORY_FILE_LENGTH) throw new Failure('bad_input', 'This file is larger than 2 MB.');
    if (text.includes('\0')) throw new Failure('bad_input', 'This file is not text. Choose a Markdown list.');
    const [{ facts, others }, settings] = await Promise.all([this.#cleaned(readMemoryFile(text)), settingsIfOn()]);
    if (facts.length === 0) throw new Failure('bad_input', 'This file holds no memory. Write each as "- A fact".');
    const preview: ImportPreview = { fresh: [], left: others.map((one) => ({ ...one, why: 'This is in no list.' })) };
    await putMemories(this.#owner, (kept) => {
      const admit = admitter(kept, settings);
      for (const { line, ...fact } of facts) {
        const why = admit(fact);
        if (why) preview.left.push({ line, text: fact.text, why });
        else preview.fresh.push(fact);
      }
      // Newest first is then the order of the file.
      const now = Date.now();
      return isAccepted ? preview.fresh.map((fact, index) => this.#stored(fact, now - index)) : [];
    });
    preview.left.sort((a, b) => a.line - b.line);
    return preview;
  }
}
