import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };
import { HOME } from '../paths.ts';

// An optional peer, which npm does not install: with all of its builds it would add a gigabyte to every install.
const VERSION = manifest.peerDependencies['node-llama-cpp'];
const MAX_THREADS = 8;
const FOLDER = join(HOME, `node-llama-cpp-${VERSION}`);
const BUILDS: Record<string, string> = {
  'linux x64': 'linux-x64',
  'linux arm64': 'linux-arm64',
  'darwin x64': 'mac-x64',
  'darwin arm64': 'mac-arm64-metal',
  'win32 x64': 'win-x64',
  'win32 arm64': 'win-arm64',
};

/** What we use of node-llama-cpp, which is installed only for those who need the embedded model. */
interface Library {
  getLlama(options: object): Promise<{
    loadModel(options: { modelPath: string }): Promise<LoadedModel>;
    createGrammarForJsonSchema(schema: object): Promise<object>;
  }>;
  LlamaGrammarEvaluationState: new (options: { model: LoadedModel; grammar: object }) => object;
}

export interface LoadedModel {
  fileInfo: { metadata: { tokenizer: { chat_template?: string } } };
  tokenize(text: string, specialTokens: boolean): number[];
  detokenize(tokens: number[], specialTokens: boolean): string;
  createContext(options: object): Promise<{ getSequence(): Sequence }>;
}

export interface Sequence {
  nextTokenIndex: number;
  /** Keeps the start that the context shares with `tokens`, and drops the rest. */
  adaptStateToTokens(tokens: number[], allowShift: boolean): Promise<void>;
  evaluateWithoutGeneratingNewTokens(tokens: number[]): Promise<void>;
  evaluate(tokens: number[], options: { temperature: number; grammarEvaluationState?: object }): AsyncIterable<number>;
}

async function install(build: string): Promise<void> {
  console.error('Installing llama.cpp…');
  await mkdir(FOLDER, { recursive: true });
  // Naming this machine's build leaves out the others, which come to a gigabyte.
  const dependencies = { 'node-llama-cpp': VERSION, [build]: VERSION };
  await writeFile(join(FOLDER, 'package.json'), JSON.stringify({ dependencies }));
  execSync('npm install --prefix . --omit=optional --ignore-scripts --loglevel=error', {
    cwd: FOLDER,
    stdio: ['ignore', 2, 2],
  });
}

export interface Loaded {
  model: LoadedModel;
  sequence: Sequence;
  /** What holds one reply to a JSON schema. */
  constrain(schema: object): Promise<object>;
}

/** The library knows a choice only as `oneOf`. */
const withOneOf = (schema: object): object => JSON.parse(JSON.stringify(schema).replaceAll('"anyOf":[', '"oneOf":['));

type Load = (modelPath: string, contextSize: number) => Promise<Loaded>;

/** llama.cpp, as a function that loads a GGUF file. It picks the fastest build that this processor can run. */
export async function llamaCpp(): Promise<Load> {
  const machine = `${process.platform} ${process.arch}`;
  if (!BUILDS[machine]) throw new Error(`llama.cpp has no build for ${machine}.`);
  if (!existsSync(join(FOLDER, 'node_modules', '.package-lock.json')))
    await install(`@node-llama-cpp/${BUILDS[machine]}`);
  const entry = createRequire(join(FOLDER, 'package.json')).resolve('node-llama-cpp');
  const library: Library = await import(pathToFileURL(entry).href);
  const gpu = machine === 'darwin arm64' && 'metal';
  const llama = await library.getLlama({ build: 'never', logLevel: 'error', gpu });
  return async (modelPath, contextSize) => {
    const model = await llama.loadModel({ modelPath });
    const threads = Math.min(availableParallelism(), MAX_THREADS);
    // On a processor, flash attention slows each written token.
    const context = await model.createContext({ contextSize, threads, flashAttention: gpu !== false });
    const constrain = async (schema: object): Promise<object> =>
      new library.LlamaGrammarEvaluationState({
        model,
        grammar: await llama.createGrammarForJsonSchema(withOneOf(schema)),
      });
    return { model, sequence: context.getSequence(), constrain };
  };
}
