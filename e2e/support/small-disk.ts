import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFile, mkdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';

export interface SmallDisk {
  /** An empty folder on the disk. Any process of this user can use the path, but not its `realpath`. */
  dir: string;
  /** Takes every free byte. Call it again to take what has been freed since. */
  fill(): Promise<void>;
  /** Gives back what `fill` took. */
  free(): Promise<void>;
  setReadOnly(isReadOnly: boolean): Promise<void>;
  remove(): Promise<void>;
}

// The mount ends with this shell, which ends when its input closes, however its owner dies.
// The kernel refuses a read-only mount while a file is open for writing, hence the attempts.
const HOLDER = `
  mount -t tmpfs -o "size=$1m" small-disk /tmp && cd /tmp || exit
  echo ok
  while read -r mode; do
    for _ in $(seq 100); do mount -o "remount,bind,$mode" /tmp 2>/dev/null && break; sleep 0.05; done
    if [ -w /tmp ]; then now=rw; else now=ro; fi
    if [ "$now" = "$mode" ]; then echo ok; else echo "it stays $now"; fi
  done`;

/** A real filesystem that can run out of room: a tmpfs in a mount namespace of its own. */
export async function makeSmallDisk(mebibytes: number): Promise<SmallDisk> {
  if (process.getuid?.() !== 0) return mount(mebibytes, ['--map-root-user']);
  // Root in a container may lack the privilege, and still be allowed a user namespace.
  return mount(mebibytes, []).catch(() => mount(mebibytes, ['--map-root-user']));
}

async function mount(mebibytes: number, asUser: string[]): Promise<SmallDisk> {
  const command = ['sh', '-c', HOLDER, 'small-disk', String(mebibytes)];
  const holder = spawn('unshare', [...asUser, '--mount', ...command]);
  const exited = once(holder, 'close');
  let errors = '';
  holder.stderr.on('data', (text) => (errors += text));
  const answers = createInterface(holder.stdout)[Symbol.asyncIterator]();
  const expectOk = async (): Promise<void> => {
    const { value } = await answers.next();
    if (value !== 'ok') throw new Error(`The small disk cannot be mounted: ${value ?? errors}`);
  };
  await expectOk();

  const root = `/proc/${holder.pid}/cwd`;
  const [dir, filler] = [path.join(root, 'files'), path.join(root, 'filler')];
  await mkdir(dir);
  return {
    dir,
    async fill() {
      const chunk = Buffer.alloc(1 << 20);
      try {
        for (let written = 0; written <= mebibytes; written++) await appendFile(filler, chunk);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ENOSPC') return;
        throw error;
      }
      throw new Error(`The disk took more than its ${mebibytes} MiB.`);
    },
    free: () => rm(filler, { force: true }),
    setReadOnly(isReadOnly) {
      holder.stdin.write(isReadOnly ? 'ro\n' : 'rw\n');
      return expectOk();
    },
    async remove() {
      holder.stdin.end();
      await exited;
    },
  };
}
