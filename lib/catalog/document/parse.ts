import { parse } from 'yaml';
import { Failure } from '../../domain/failure.ts';

export const MAX_DOCUMENT_BYTES = 32 * 1024 * 1024;
const MAX_NESTING = 100;
const MAX_ALIASED_VALUES = 1_000_000;
const TOO_DEEP = `The document is nested more than ${MAX_NESTING} levels deep.`;

export function refuseOversize(bytes: number): void {
  if (bytes > MAX_DOCUMENT_BYTES) throw new Failure('no_document', 'The document is larger than the limit of 32 MB.');
}

function parseYaml(text: string): unknown {
  try {
    return parse(text, { maxAliasCount: -1, uniqueKeys: false, merge: true });
  } catch (error) {
    throw new Failure('no_document', `The document is not valid YAML: ${(error as Error).message.split('\n')[0]}`);
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Failure('no_document', `The document is not valid JSON: ${(error as Error).message}`);
  }
}

/** Walks the values as aliases expand them. Written out, a value takes at least one character. */
function refuseExcess(document: unknown, characters: number): void {
  let left = characters + MAX_ALIASED_VALUES;
  const visit = (value: unknown, depth: number): void => {
    if (--left < 0) throw new Failure('no_document', "The document's YAML aliases add more than a million values.");
    if (typeof value !== 'object' || value === null) return;
    if (depth > MAX_NESTING) throw new Failure('no_document', TOO_DEEP);
    for (const child of Object.values(value)) visit(child, depth + 1);
  };
  visit(document, 1);
}

/** JSON or YAML as data, within the limits. */
export function parseDocument(source: string): unknown {
  refuseOversize(source.length);
  if (source.length * 3 > MAX_DOCUMENT_BYTES) refuseOversize(new Blob([source]).size);
  const text = source.replace(/^\uFEFF/, '');
  if (text.trim() === '') throw new Failure('no_document', 'The document is empty.');
  if (/^\s*</.test(text)) throw new Failure('no_document', 'This is an HTML or XML page, not an OpenAPI document.');
  const document = /^\s*[{[]\s*["{[]/.test(text) ? parseJson(text) : parseYaml(text);
  refuseExcess(document, text.length);
  return document;
}
