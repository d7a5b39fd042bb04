import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Command } from './command';
import type { Sandbox } from './sandbox';

const WAIT = 'while kill -0 "$1" 2>/dev/null; do sleep 0.01; done';

/** One process of OVN or OVS in a sandbox, with its files in the lab's folder. */
export class Daemon {
  /** As the sandbox sees it. It means nothing outside. */
  pid: string | undefined;
  private isPaused = false;

  constructor(
    protected readonly sandbox: Sandbox,
    private readonly dir: string,
    readonly name: string,
    private readonly launch: (flags: string[]) => Promise<unknown>,
  ) {}

  get isWorking(): boolean {
    return this.pid !== undefined && !this.isPaused;
  }

  file(extension: 'sock' | 'ctl' | 'db' | 'pid' | 'log' | 'raft'): string {
    // OVS's tools find the switch through this file.
    const base = this.name === 'vswitchd' && extension === 'pid' ? 'ovs-vswitchd' : this.name;
    return join(this.dir, `${base}.${extension}`);
  }

  readLog(): Promise<string> {
    return readFile(this.file('log'), 'utf8');
  }

  /** Does nothing if it is running. */
  async start(): Promise<void> {
    if (this.pid) return;
    // With --detach, the command returns once the daemon is ready.
    await this.launch([
      ...['--detach', '--no-chdir', '-vconsole:err', '-vsyslog:off'],
      `--pidfile=${this.file('pid')}`,
      `--log-file=${this.file('log')}`,
    ]);
    this.pid = (await readFile(this.file('pid'), 'utf8')).trim();
  }

  /** Ends it as a crash would: ovn-controller leaves its chassis and its flows behind. */
  stop(): Promise<void> {
    return this.end(`kill -KILL "$1"; ${WAIT}`);
  }

  /** Call once it has been asked to exit. */
  awaitExit(): Promise<void> {
    return this.end(WAIT);
  }

  /** Freezes it: its connections stay open, and nothing answers. */
  async pause(): Promise<void> {
    await this.signal('STOP');
    this.isPaused = true;
  }

  async resume(): Promise<void> {
    await this.signal('CONT');
    this.isPaused = false;
  }

  private async end(script: string): Promise<void> {
    const { pid } = this;
    if (!pid) return;
    this.pid = undefined;
    this.isPaused = false;
    await this.sandbox.run('sh', '-c', script, 'sh', pid);
  }

  private async signal(signal: 'STOP' | 'CONT'): Promise<void> {
    if (!this.pid) throw new Error(`The lab's ${this.name} is not running.`);
    const command: Command = ['sh', '-c', `kill -${signal} "$1"`, 'sh', this.pid];
    await this.sandbox.run(...command);
  }
}
