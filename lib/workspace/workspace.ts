import { fileName, type NewFile, type WorkspaceFile, type WorkspaceKey } from '../domain/files/file.ts';
import { readFiles } from '../store/files.ts';
import { addScriptTime, markUsed, putFiles } from '../store/writes/files.ts';
import { vaultOf } from '../store/writes/vault.ts';
import { missingFile, type RunJob, type ScriptOutcome } from './jobs/job.ts';
import { createMask, type Mask } from './masking.ts';

export interface WorkspaceOptions {
  masksPeople: boolean;
  runJob: RunJob;
  onProgress(callId: string, text: string): void;
}

// Tools ask before every step and cannot wait for the store. Sub-agents and the composer add files too.
const conversationsWithFiles = new Set<string>();

export function noteFilesIn(conversationId: string): void {
  conversationsWithFiles.add(conversationId);
}

/** One conversation's files, which its sub-agents share. */
export class Workspace {
  readonly #key: WorkspaceKey;
  readonly #options: WorkspaceOptions;

  constructor(key: WorkspaceKey, options: WorkspaceOptions) {
    this.#key = key;
    this.#options = options;
  }

  static async open(key: WorkspaceKey, options: WorkspaceOptions): Promise<Workspace> {
    if ((await readFiles(key, 'kept')).length > 0) noteFilesIn(key.conversationId);
    return new Workspace(key, options);
  }

  get hasFiles(): boolean {
    return conversationsWithFiles.has(this.#key.conversationId);
  }

  async list(): Promise<WorkspaceFile[]> {
    const files = await readFiles(this.#key, 'kept');
    if (files[0]) await markUsed(files[0]);
    return files;
  }

  async find(given: string): Promise<WorkspaceFile> {
    const name = fileName(given);
    const files = await this.list();
    const file = files.find((one) => one.name === name);
    if (!file) throw missingFile(name, files);
    return file;
  }

  async write(...files: NewFile[]): Promise<void> {
    if (files.length === 0) return;
    await putFiles(this.#key, files, 'kept');
    noteFilesIn(this.#key.conversationId);
  }

  /** Keeps a copy for the thread, under a name that no tool can spell, and gives that name. */
  async keepCopy(file: NewFile): Promise<string> {
    const name = `published/${crypto.randomUUID()}`;
    await putFiles(this.#key, [{ ...file, name }], 'published');
    return name;
  }

  async mask(): Promise<Mask> {
    const { readKey, addPeople } = vaultOf(this.#key.conversationId);
    return createMask(this.#options.masksPeople ? await readKey() : undefined, addPeople);
  }

  async runScript(code: string, signal: AbortSignal): Promise<ScriptOutcome> {
    const files = (await this.list()).map(({ name, content }) => ({ name, content }));
    const startedAt = Date.now();
    const outcome = await this.#options
      .runJob({ kind: 'script', code, files }, signal)
      .finally(() => addScriptTime(Date.now() - startedAt, Date.now()));
    await this.write(...outcome.written);
    return outcome;
  }

  progressOf(callId: string): (text: string) => void {
    return (text) => this.#options.onProgress(callId, text);
  }
}
