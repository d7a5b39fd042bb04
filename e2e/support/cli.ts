import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { packageRoot } from '@/lib/package-root';

import { PASSWORD } from './client';

export type RunningCli = Awaited<ReturnType<typeof startCli>>;

export async function temporaryFolder() {
  const dir = await mkdtemp(path.join(tmpdir(), 'portcullis-test-'));
  return { dir, remove: () => rm(dir, { recursive: true, force: true }) };
}

type Env = Record<string, string | undefined>;

/** Runs the built `portcullis` command, or the one that was installed under `prefix`. */
export function spawnCli(args: string[], env: Env = {}, prefix?: string) {
  const [program, ...first] = prefix
    ? [path.join(prefix, 'bin/portcullis')]
    : [process.execPath, path.join(packageRoot(), 'dist/portcullis.js')];
  const child = spawn(program!, [...first, ...args], {
    cwd: prefix,
    env: { PATH: process.env.PATH, PORTCULLIS_ADMIN_PASSWORD: PASSWORD, ...env } as never,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const exited = once(child, 'close').then(([code]) => ({ code, output }));
  return { child, exited, output: () => output };
}

/** Starts `serve` or `demo` on a free port, and waits until it says that it is listening. */
export async function startCli(args: string[], env: Env = {}, prefix?: string) {
  const port = args.includes('--port') ? [] : ['--port', '0'];
  const { child, exited, output } = spawnCli([...args, ...port], env, prefix);
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on('data', () => {
      const [, found] = /listening on (\S+)\n/.exec(output()) ?? [];
      if (found) resolve(found);
    });
    void exited.then(() => reject(new Error(`portcullis ended before it listened:\n${output()}`)));
  });
  return {
    url,
    pid: child.pid!,
    output,
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}
