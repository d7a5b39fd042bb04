import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { runCommand, SEARCH_PATH, type Command } from './command';

/** A network namespace with no way out, whose processes all end with the process that made it. */
export interface Sandbox {
  /** The file of its network namespace. */
  readonly networkNamespace: string;
  run(...command: Command): Promise<string>;
  /** What this starts shares the owner's network, and still ends with the sandbox. */
  runOnOuterNetwork(...command: Command): Promise<string>;
  spawn(...command: Command): ChildProcessWithoutNullStreams;
  /** Starts another, which ends with this one and can be linked to it. */
  nest(options: SandboxOptions): Promise<Sandbox>;
  stop(): Promise<void>;
}

export interface SandboxOptions {
  variables?: Record<string, string>;
  /** A folder to delete when the sandbox ends, even if its owner was killed. */
  scratchDir?: string;
}

// This shell is process 1 of a PID namespace, so the kernel ends every other process when it exits.
// It exits when its input closes, which happens however the owner dies. Meanwhile it reaps daemons.
// /proc is still the machine's, so it tells the process id by which the owner can find the shell.
const HOLDER = `
  ip link set lo up || exit
  read -r pid _ </proc/self/stat
  echo "$pid"
  cat >/dev/null
  [ -z "$1" ] || rm -rf -- "$1"`;

export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  if (process.getuid?.() !== 0) return startHolder(options, { asUser: true });
  // Root in a container may lack the privilege, and still be allowed a user namespace.
  return startHolder(options, { asUser: false }).catch(() =>
    startHolder(options, { asUser: true }),
  );
}

async function startHolder(
  { variables, scratchDir = '' }: SandboxOptions,
  { asUser, within }: { asUser: boolean; within?: Command },
): Promise<Sandbox> {
  // Nothing is inherited, since OVN_NB_DB and its like would point at the machine's own daemons.
  const env = { NODE_ENV: process.env.NODE_ENV, PATH: SEARCH_PATH, LC_ALL: 'C', ...variables };
  const unshare: Command = [
    'unshare',
    ...(asUser && !within ? ['--user', '--map-root-user'] : []),
    ...['--net', '--pid', '--fork', '--kill-child'],
    ...['sh', '-c', HOLDER, 'portcullis-lab', scratchDir],
  ];
  const [launcher, ...launch] = within ? [...within, ...unshare] : unshare;
  const holder = spawn(launcher, launch, { env, cwd: '/', detached: true });
  const errors = text(holder.stderr);
  const exited = once(holder, 'close');
  const [printed] = await Promise.race([
    once(holder.stdout, 'data'),
    exited.then(async () => Promise.reject(new Error((await errors).trim()))),
  ]);

  const pid = String(printed).trim();
  const enter: Command = [
    'nsenter',
    `--target=${pid}`,
    ...(asUser ? ['--user', '--preserve-credentials'] : []),
    '--pid',
  ];
  // Once the holder is gone, its id may come to mean another process.
  function wrapper(network = ['--net']): Command {
    if (!holder.stdin.writable) throw new Error('The lab has stopped.');
    return [...enter, ...network, '--'];
  }

  return {
    networkNamespace: `/proc/${pid}/ns/net`,
    nest: (options) => startHolder(options, { asUser, within: wrapper() }),
    run: async (...command) => runCommand(command, { wrapper: wrapper(), env }),
    runOnOuterNetwork: async (...command) => runCommand(command, { wrapper: wrapper([]), env }),
    spawn(...command) {
      const [program, ...args] = wrapper();
      return spawn(program, [...args, ...command], { env, detached: true });
    },
    async stop() {
      holder.stdin.destroy();
      await exited;
    },
  };
}
