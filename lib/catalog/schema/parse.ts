import yaml from 'js-yaml';
import { parse as parseWithPosition } from 'lossless-json';
import { Failure } from '../../domain/failure.ts';

export const MAX_DOCUMENT_BYTES = 32 * 1024 * 1024;
const MAX_NESTING = 100;
const MAX_ALIASED_VALUES = 1_000_000;
const TOO_DEEP = `The document is nested more than ${MAX_NESTING} levels deep.`;
const TOO_ALIASED = "The document's YAML aliases add more than a million values.";

export function refuseOversize(bytes: number): void {
  if (bytes > MAX_DOCUMENT_BYTES) throw new Failure('no_document', 'The document is larger than the limit of 32 MB.');
}

// Without timestamps, so that a version or a default such as 2025-01-31 stays text.
const { merge } = (yaml as unknown as { types: { merge: yaml.Type } }).types;
const YAML_OPTIONS = {
  schema: yaml.CORE_SCHEMA.extend({ implicit: [merge] }),
  json: true,
  maxDepth: MAX_NESTING + 1,
  maxTotalMergeKeys: MAX_ALIASED_VALUES,
};

function parseYaml(source: string): unknown {
  // YAML forbids tabs because they are ambiguous beside spaces. Alone, they are not.
  const text = /^ +\S/m.test(source) ? source : source.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
  try {
    return yaml.load(text, YAML_OPTIONS);
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    if (error.reason.includes('maxDepth')) throw new Failure('no_document', TOO_DEEP);
    if (error.reason.includes('maxTotalMergeKeys')) throw new Failure('no_document', TOO_ALIASED);
    const line = error.mark ? ` at line ${error.mark.line + 1}` : '';
    const hint = /:\u00a0|^ *\u00a0/m.test(text) ? ' It holds no-break spaces where YAML needs plain ones.' : '';
    throw new Failure('no_document', `The document is not valid YAML${line}: ${error.reason}.${hint}`);
  }
}

/** The browser's own parser is quicker, but does not always say where it stopped. */
function jsonFault(text: string): string {
  try {
    parseWithPosition(text, undefined, { parseNumber: Number, onDuplicateKey: () => undefined });
  } catch (error) {
    const [, reason, position] = /^(.*) at position (\d+)$/s.exec((error as Error).message) ?? [];
    if (position) return ` at line ${text.slice(0, Number(position)).split('\n').length}: ${reason?.slice(0, 100)}`;
  }
  return '';
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Failure('no_document', `The document is not valid JSON${jsonFault(text)}.`);
  }
}

/** Walks the values as aliases expand them. Written out, a value takes at least one character; long text counts as several. */
function refuseExcess(document: unknown, characters: number): void {
  let left = characters + MAX_ALIASED_VALUES;
  const visit = (value: unknown, depth: number): void => {
    left -= typeof value === 'string' ? 1 + Math.floor(value.length / 32) : 1;
    if (left < 0) throw new Failure('no_document', TOO_ALIASED);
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
  if (text.includes('\0')) throw new Failure('no_document', 'The document is not UTF-8 text. Save it as UTF-8.');
  if (/^\s*</.test(text)) throw new Failure('no_document', 'This is an HTML or XML page, not an OpenAPI document.');
  if (/^\s*```/.test(text)) throw new Failure('no_document', 'The document is inside a ``` code fence. Remove it.');
  const document = /^\s*([{[]\s*["{[]|([{[]\s*)?\/[/*])/.test(text) ? parseJson(text) : parseYaml(text);
  refuseExcess(document, text.length);
  return document;
}
