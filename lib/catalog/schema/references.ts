import { Failure } from '../../domain/failure.ts';
import { isJsonObject, type JsonObject, objectAt, ownField } from '../../domain/json.ts';
import { parseDocument } from './parse.ts';

export interface DocumentSource {
  /** The document's own address, against which references to other files resolve. */
  url?: string;
  /** The text of referenced files, by the addresses in `Catalog.missingFiles`. */
  files?: Record<string, string>;
}

const MAX_HOPS = 32;

function anchorReferences(value: unknown, address: string): void {
  if (typeof value !== 'object' || value === null) return;
  if (isJsonObject(value) && typeof value.$ref === 'string') {
    value.$ref = URL.parse(value.$ref, address)?.href ?? value.$ref;
  }
  for (const child of Object.values(value)) anchorReferences(child, address);
}

function atPointer(root: unknown, pointer: string): unknown {
  if (pointer !== '' && !pointer.startsWith('/')) return undefined;
  const decoded = pointer.replace(/(?:%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f])+)/gi, decodeURIComponent);
  const names = decoded.split('/').slice(1);
  return names.reduce((value, name) => ownField(value, name.replaceAll('~1', '/').replaceAll('~0', '~')), root);
}

/** Follows `$ref`s within a document and into the files supplied with it. It fetches nothing. */
export class References {
  readonly missingFiles = new Set<string>();
  readonly warnings = new Set<string>();
  readonly #root: JsonObject;
  readonly #source: DocumentSource;
  readonly #files = new Map<string, unknown>();

  constructor(root: JsonObject, source: DocumentSource) {
    this.#root = root;
    this.#source = source;
  }

  target(reference: string): JsonObject | undefined {
    const [location = '', pointer = ''] = reference.split('#');
    const file = location === '' ? this.#root : this.#file(location);
    if (file === undefined) return undefined;
    const target = atPointer(file, pointer);
    if (isJsonObject(target)) return target;
    if (target === true) return {};
    this.warnings.add(`The reference ${reference} leads nowhere.`);
    return undefined;
  }

  /** The object behind any references. It still has a `$ref` only if that could not be followed. */
  follow(value: unknown): JsonObject {
    let current = objectAt(value);
    for (let hops = 0; typeof current.$ref === 'string'; hops++) {
      const { $ref, ...beside } = current;
      if (hops === MAX_HOPS) this.warnings.add(`The reference ${$ref} goes round in a circle.`);
      const target = hops < MAX_HOPS && this.target($ref as string);
      if (!target) break;
      current = Object.keys(beside).length > 0 ? { ...target, ...beside } : target;
    }
    return current;
  }

  #file(location: string): unknown {
    const { url, files } = this.#source;
    const address = URL.parse(location, url)?.href ?? location;
    if (address === url) return this.#root;
    if (!this.#files.has(address)) this.#files.set(address, this.#read(address, ownField(files, address)));
    return this.#files.get(address);
  }

  #read(address: string, text: unknown): unknown {
    if (typeof text !== 'string') {
      this.missingFiles.add(address);
      return undefined;
    }
    try {
      const file = parseDocument(text);
      anchorReferences(file, address);
      return file;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.warnings.add(`${address}: ${error.message}`);
      return undefined;
    }
  }
}
