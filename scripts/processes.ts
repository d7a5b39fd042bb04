import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '@/lib/package-root';

/** One Ctrl-C arrives twice, from the terminal and from npm. A later one is meant as a second. */
const SAME_SIGNAL_MS = 1000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Ends a program's process group if its input closes with no word, as when we are killed. */
const WATCHDOG = 'read -r _ || kill -TERM "-$1"';

export class Stopped extends Error {
  readonly exitCode: number;

  constructor(signal: NodeJS.Signals) {
    super(`Stopped by ${signal}.`);
    this.exitCode = exitCodeFor(signal);
  }
}

export interface Program {
  exitCode: Promise<number>;
  /** The signal from outside that was passed on, if there was one. */
  interruption(): NodeJS.Signals | undefined;
  stop(): void;
}

/**
 * Starts a program in a session of its own, so that the terminal's signals reach it only through
 * this process, once each. This process does not end before the program has.
 */
export function startProgram(program: string, args: string[], env?: object): Program {
  const child = spawn(program, args, {
    detached: true,
    stdio: ['ignore', 'inherit', 'inherit'],
    env: { ...process.env, ...env },
  });
  const watchdog = spawn('sh', ['-c', WATCHDOG, 'portcullis-watchdog', `${child.pid}`], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });

  function send(signal: NodeJS.Signals): void {
    if (child.pid && child.exitCode === null && !child.signalCode) process.kill(-child.pid, signal);
  }

  let last: { signal: NodeJS.Signals; time: number } | undefined;
  function forward(signal: NodeJS.Signals): void {
    if (last && performance.now() - last.time < SAME_SIGNAL_MS) return;
    last = { signal, time: performance.now() };
    send(signal === 'SIGHUP' ? 'SIGTERM' : signal);
  }
  for (const signal of SIGNALS) process.on(signal, forward);

  const exitCode = once(child, 'exit')
    .then(([code, signal]) => (code as number | null) ?? exitCodeFor(signal))
    .finally(() => {
      watchdog.stdin.on('error', () => {}).end('\n');
      // After an interruption the listeners stay, since its echo from npm may be yet to come.
      if (!last) for (const signal of SIGNALS) process.off(signal, forward);
    });
  return { exitCode, interruption: () => last?.signal, stop: () => send('SIGTERM') };
}

/** Runs a tool from node_modules, and rejects unless it succeeds. */
export async function runTool(tool: string, args: string[], env?: object): Promise<void> {
  const program = startProgram(join(packageRoot(), 'node_modules/.bin', tool), args, env);
  const exitCode = await program.exitCode;
  const signal = program.interruption();
  if (signal) throw new Stopped(signal);
  if (exitCode !== 0) throw new Error(`${[tool, ...args].join(' ')} failed (exit ${exitCode}).`);
}

function exitCodeFor(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}
