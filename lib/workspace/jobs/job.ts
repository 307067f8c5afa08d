import { Failure, type Problem } from '../../domain/failure.ts';
import type { NewFile } from '../../domain/files/file.ts';
import type { TableChoice } from '../../domain/files/table.ts';
import type { KnownSecrets } from '../../domain/secrets.ts';

export function missingFile(name: string, files: readonly { name: string }[]): Failure {
  const names = files.map((file) => file.name).join(', ');
  return new Failure('bad_input', `There is no file ${name}. ${names ? `The files are ${names}.` : 'There are none.'}`);
}

export const SCRIPT_SECONDS = 10;
export const SCRIPT_MEGABYTES = 256;
export const TOO_SLOW = `The script was stopped after ${SCRIPT_SECONDS} s. Nothing was written.`;

export interface ScriptJob {
  kind: 'script';
  code: string;
  files: Pick<NewFile, 'name' | 'content'>[];
}

export interface ScriptOutcome {
  status: 'done' | 'failed';
  /** The last expression as text, or the error. */
  text: string;
  printed: string;
  written: NewFile[];
}

export interface ParseJob {
  kind: 'parse';
  name: string;
  content: Blob;
  /** Absent when masking is off. */
  secret?: string;
  known?: KnownSecrets;
  /** Reads one table of the file again, as the person has chosen. */
  again?: { sheet?: string; choice: TableChoice };
}

/** Work that could hang or swell, and so runs in a Worker that can be ended. */
export type Job = ScriptJob | ParseJob;
export type JobResult<Given extends Job> = Given extends ScriptJob ? ScriptOutcome : NewFile[];
export type RunJob = <Given extends Job>(job: Given, signal?: AbortSignal) => Promise<JobResult<Given>>;

export type JobAnswer = { result: JobResult<Job> } | { problem: Problem };
