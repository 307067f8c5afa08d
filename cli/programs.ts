import { spawn } from 'node:child_process';
import { once } from 'node:events';
import which from 'which';

export function findProgram(...names: string[]): string | undefined {
  return names.map((name) => which.sync(name, { nothrow: true })).find((path) => path !== null);
}

/** The program's output goes to stderr, which keeps stdout for a command's result. */
export async function runProgram(program: string, args: string[]): Promise<void> {
  const child = spawn(program, args, { stdio: ['ignore', 2, 2] });
  const [code] = await once(child, 'exit');
  if (code !== 0) throw new Error(`${[program, ...args].join(' ')} failed with exit code ${code}.`);
}
