import release from '@jitl/quickjs-wasmfile-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSSyncVariant,
} from 'quickjs-emscripten-core';
import { toProblem } from '../../domain/failure.ts';
import { fileName, MAX_FILE_BYTES, MEGABYTE, type NewFile, refuseOversize } from '../../domain/files/file.ts';
import { textFile } from '../new-file.ts';
import { missingFile, SCRIPT_MEGABYTES, SCRIPT_SECONDS, type ScriptJob, type ScriptOutcome, TOO_SLOW } from './job.ts';

const SHOWN_CHARACTERS = 20_000;

/**
 * Runs in QuickJS before the script. It takes the host's three functions, which deal only in strings, and gives back
 * the function that turns the script's result into text, so that none of the script's objects cross to the host.
 */
const PRELUDE = `(read, write, print) => {
  const plain = (_, value) =>
    value instanceof Map ? Object.fromEntries(value)
    : value instanceof Set ? [...value]
    : typeof value === 'bigint' ? String(value)
    : value;
  const text = (value) =>
    typeof value === 'string' ? value
    : value instanceof Error ? value + '\\n' + (value.stack ?? '').split('\\n', 3).join('\\n')
    : JSON.stringify(value, plain) ?? String(value);
  const show = (value) => text(value).slice(0, ${SHOWN_CHARACTERS});
  const log = (...values) => print(values.map(show).join(' '));
  globalThis.readFile = (name) => read(String(name));
  globalThis.writeFile = (name, content) => write(String(name), text(content));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };
  return show;
}`;

const PAGES_PER_MEGABYTE = 16;
const INITIAL_MEGABYTES = 16;
/** Small enough that QuickJS reports deep recursion itself, before the Worker's own stack runs out. */
const STACK_BYTES = 160 * 1024;
const MAX_PRINTED = 4000;
const MAX_WRITTEN_FILES = 50;
const MAX_WRITTEN_BYTES = 2 * MAX_FILE_BYTES;
const NO_MEMORY = `The script ran out of its ${SCRIPT_MEGABYTES} MB of memory. Save fewer fields with select.`;

type Ending = Pick<ScriptOutcome, 'status' | 'text'>;

function evaluate(context: QuickJSContext, code: string, show: QuickJSHandle): Ending {
  const end = (status: Ending['status'], value: QuickJSHandle): Ending => {
    const shown = context.callFunction(show, context.undefined, value);
    if (!shown.error) return { status, text: context.getString(shown.value) };
    return { status: 'failed', text: `The result cannot be shown as JSON: ${context.getString(shown.error)}` };
  };
  const compiles = (source: string) => !context.evalCode(source, 'script', { type: 'global', compileOnly: true }).error;
  // Models often write `return` or `await` at the top level, which only a function's body allows.
  const asBody = `(async () => {${code}\n})()`;
  const result = context.evalCode(!compiles(code) && compiles(asBody) ? asBody : code, 'script', { type: 'global' });
  if (result.error) return end('failed', result.error);
  context.runtime.executePendingJobs();
  const state = context.getPromiseState(result.value);
  if (state.type === 'pending') return { status: 'failed', text: 'The result is a promise that never settles.' };
  return state.type === 'fulfilled' ? end('done', state.value) : end('failed', state.error);
}

/** Runs a script in a QuickJS of its own, which knows nothing but these files. A script that fails writes nothing. */
export async function runScript(
  { code, files }: ScriptJob,
  textOf: (content: Blob) => string,
  seconds = SCRIPT_SECONDS,
): Promise<ScriptOutcome> {
  // QuickJS's own memory limit misses most allocations in this build. The size of its memory cannot be passed.
  const wasmMemory = new WebAssembly.Memory({
    initial: INITIAL_MEGABYTES * PAGES_PER_MEGABYTE,
    maximum: SCRIPT_MEGABYTES * PAGES_PER_MEGABYTE,
  });
  const variant = newVariant(release as unknown as QuickJSSyncVariant, { wasmMemory });
  const context = (await newQuickJSWASMModuleFromVariant(variant)).newContext();
  const deadline = Date.now() + seconds * 1000;
  context.runtime.setInterruptHandler(() => Date.now() > deadline);
  context.runtime.setMaxStackSize(STACK_BYTES);

  const written = new Map<string, NewFile>();
  let printed = '';
  const read = context.newFunction('read', (given) => {
    const name = fileName(context.getString(given));
    const file = written.get(name) ?? files.find((one) => one.name === name);
    if (!file) throw missingFile(name, [...files, ...written.values()]);
    return context.newString(textOf(file.content));
  });
  const write = context.newFunction('write', (name, text) => {
    const file = textFile(context.getString(name), context.getString(text));
    refuseOversize(file.name, file.content.size, MAX_FILE_BYTES);
    const all = [...new Map(written).set(file.name, file).values()];
    if (all.length > MAX_WRITTEN_FILES || all.reduce((sum, { content }) => sum + content.size, 0) > MAX_WRITTEN_BYTES) {
      throw new Error(`A script may write ${MAX_WRITTEN_FILES} files and ${MAX_WRITTEN_BYTES / MEGABYTE} MB.`);
    }
    written.set(file.name, file);
  });
  const print = context.newFunction('print', (line) => {
    if (printed.length < MAX_PRINTED) printed = `${printed}${context.getString(line)}\n`.slice(0, MAX_PRINTED);
  });

  let ending: Ending;
  try {
    const show = context.callFunction(context.evalCode(PRELUDE).unwrap(), context.undefined, read, write, print);
    ending = evaluate(context, code, show.unwrap());
  } catch (error) {
    ending = { status: 'failed', text: `The script crashed: ${toProblem(error).message}` };
  }
  if (ending.status === 'done') return { ...ending, printed, written: [...written.values()] };
  // With no memory left, QuickJS may be unable to make the error that says so.
  const isFull = wasmMemory.buffer.byteLength > SCRIPT_MEGABYTES * MEGABYTE * 0.8;
  const isOutOfMemory = ending.text.includes('out of memory') || (isFull && !/^\w*Error: /.test(ending.text));
  const text = Date.now() > deadline ? TOO_SLOW : isOutOfMemory ? NO_MEMORY : ending.text;
  return { status: 'failed', text, printed, written: [] };
}
