import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

export interface ProgramOptions {
  /** Exit codes that are not failures. */
  success?: readonly number[];
  /** An open file, which the program gets as descriptor 3. */
  descriptor?: number;
  /** Another, which it gets as its standard input. */
  input?: number;
}

export interface Finished {
  code: number;
  output: string;
  errors: string;
}

/** Runs a program with no shell. */
export async function runProgram(
  program: string,
  args: readonly string[],
  { success = [0], descriptor, input }: ProgramOptions = {},
): Promise<Finished> {
  const child = spawn(program, args, {
    stdio: [input ?? 'ignore', 'pipe', 'pipe', descriptor ?? 'ignore'],
  });
  const [[code, signal], output, errors] = await Promise.all([
    once(child, 'close'),
    text(child.stdout as Readable),
    text(child.stderr as Readable),
  ]).catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ENOENT' ? new Error(`${program} is not installed`) : error;
  });
  if (success.includes(code)) return { code, output, errors };
  const cause = errors.trim().slice(0, 500) || (signal ?? `exit code ${code}`);
  throw new Error(`${program} failed: ${cause}`);
}
