import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

/** An ordinary user's PATH often lacks the folders that hold ethtool and the OVS daemons. */
export const SEARCH_PATH = `${process.env.PATH ?? '/usr/bin:/bin'}:/usr/local/sbin:/usr/sbin:/sbin`;

export type Command = readonly [program: string, ...args: string[]];

/** Runs a program, with no shell, and gives its output. `wrapper` is left out of error messages. */
export async function runCommand(
  command: Command,
  { wrapper, env }: { wrapper?: Command; env?: NodeJS.ProcessEnv } = {},
): Promise<string> {
  const [program, ...args] = wrapper ? [...wrapper, ...command] : command;
  // Detached, so that a terminal's Ctrl-C reaches only the lab's owner, which shuts down in order.
  const child = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const [[code, signal], output, errors] = await Promise.all([
    once(child, 'close'),
    text(child.stdout),
    text(child.stderr),
  ]);
  if (code !== 0) {
    throw new Error(`${command.join(' ')} failed: ${errors.trim() || (signal ?? `exit ${code}`)}`);
  }
  return output.trim();
}
