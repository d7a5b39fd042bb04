import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Command } from './command';
import type { Sandbox } from './sandbox';

/** `db` is the switch's own database; OVS's tools look for its socket under that name. */
export type DatabaseName = 'nb' | 'sb' | 'db';
export type DaemonName = DatabaseName | 'northd' | 'controller' | 'vswitchd';

const SCHEMAS: Record<DatabaseName, string> = {
  nb: 'ovn/ovn-nb.ovsschema',
  sb: 'ovn/ovn-sb.ovsschema',
  db: 'openvswitch/vswitch.ovsschema',
};

const KILL_AND_WAIT = 'kill -KILL "$1"; while kill -0 "$1" 2>/dev/null; do sleep 0.01; done';

/** The OVN and OVS daemons of one lab, with all their files in one folder. */
export class Daemons {
  /** Process ids as the sandbox sees them. They mean nothing outside it. */
  private readonly pids = new Map<DaemonName, string>();
  private readonly paused = new Set<DaemonName>();

  constructor(
    private readonly sandbox: Sandbox,
    private readonly dir: string,
  ) {}

  remote(name: DatabaseName): string {
    return `unix:${this.file(name, 'sock')}`;
  }

  file(name: DaemonName, extension: 'sock' | 'ctl' | 'db' | 'pid' | 'log'): string {
    // OVS's tools find the switch through this file.
    const base = name === 'vswitchd' && extension === 'pid' ? 'ovs-vswitchd' : name;
    return join(this.dir, `${base}.${extension}`);
  }

  /** The switch's control socket, under the name that it has on a real host. */
  switchControl(): string {
    return join(this.dir, `ovs-vswitchd.${this.pids.get('vswitchd')}.ctl`);
  }

  isWorking(name: DaemonName): boolean {
    return this.pids.has(name) && !this.paused.has(name);
  }

  /** Starts a database server on a new, empty database. */
  async startEmpty(name: DatabaseName): Promise<void> {
    await this.stop(name);
    await rm(this.file(name, 'db'), { force: true });
    await this.sandbox.run('ovsdb-tool', 'create', this.file(name, 'db'), findSchema(name));
    await this.start(name);
  }

  async start(name: DaemonName): Promise<void> {
    if (this.pids.has(name)) return;
    // With --detach, the command returns once the daemon is ready.
    await this.sandbox.run(
      ...this.command(name),
      ...['--detach', '--no-chdir', '-vconsole:err', '-vsyslog:off'],
      `--pidfile=${this.file(name, 'pid')}`,
      `--log-file=${this.file(name, 'log')}`,
    );
    this.pids.set(name, (await readFile(this.file(name, 'pid'), 'utf8')).trim());
  }

  /** Ends a daemon as a crash would: ovn-controller leaves its chassis and its flows behind. */
  async stop(name: DaemonName): Promise<void> {
    const pid = this.pids.get(name);
    if (!pid) return;
    this.pids.delete(name);
    this.paused.delete(name);
    await this.sandbox.run('sh', '-c', KILL_AND_WAIT, 'sh', pid);
  }

  async pause(name: DaemonName): Promise<void> {
    await this.signal(name, 'STOP');
    this.paused.add(name);
  }

  async resume(name: DaemonName): Promise<void> {
    await this.signal(name, 'CONT');
    this.paused.delete(name);
  }

  private async signal(name: DaemonName, signal: 'STOP' | 'CONT'): Promise<void> {
    const pid = this.pids.get(name);
    if (!pid) throw new Error(`The lab's ${name} is not running.`);
    await this.sandbox.run('sh', '-c', `kill -${signal} "$1"`, 'sh', pid);
  }

  private command(name: DaemonName): Command {
    const control = `--unixctl=${this.file(name, 'ctl')}`;
    switch (name) {
      case 'nb':
      case 'sb':
      case 'db':
        return ['ovsdb-server', this.file(name, 'db'), `--remote=p${this.remote(name)}`, control];
      case 'vswitchd':
        return ['ovs-vswitchd', this.remote('db'), '--disable-system', '--enable-dummy'];
      case 'northd':
        return ['ovn-northd', `--ovnnb-db=${this.remote('nb')}`, `--ovnsb-db=${this.remote('sb')}`];
      case 'controller':
        return ['ovn-controller', this.remote('db')];
    }
  }
}

function findSchema(name: DatabaseName): string {
  const candidates = ['/usr/share', '/usr/local/share'].map((root) => join(root, SCHEMAS[name]));
  const found = candidates.find((path) => existsSync(path));
  if (!found) throw new Error(`The lab needs a schema that is missing: ${candidates[0]}.`);
  return found;
}
