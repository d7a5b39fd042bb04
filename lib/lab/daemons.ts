import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { DatabaseCluster } from './cluster';
import type { Command } from './command';
import { Daemon } from './daemon';
import type { Sandbox } from './sandbox';
import { findSchema, type DatabaseName } from './schemas';

export type DaemonName = DatabaseName | 'northd' | 'controller' | 'vswitchd';

/** The OVN and OVS daemons of one lab. The name of a clustered database means all its members. */
export class Daemons {
  private readonly singles = new Map<DaemonName, Daemon>();

  constructor(
    private readonly sandbox: Sandbox,
    private readonly dir: string,
    private readonly clusters: Partial<Record<DaemonName, DatabaseCluster>> = {},
  ) {}

  /** The database's Unix sockets. */
  remote(name: DatabaseName): string {
    return this.named(name)
      .map((daemon) => `unix:${daemon.file('sock')}`)
      .join(',');
  }

  /** The same without frozen members, for which a tool would wait. */
  toolRemote(name: DatabaseName): string {
    const working = this.clusters[name]?.members.filter((member) => member.isWorking) ?? [];
    return working.map(({ socket }) => socket).join(',') || this.remote(name);
  }

  /** Under the name that it has on a real host. */
  controlSocket(name: 'vswitchd' | 'controller'): string {
    const program = name === 'vswitchd' ? 'ovs-vswitchd' : 'ovn-controller';
    return join(this.dir, `${program}.${this.single(name).pid}.ctl`);
  }

  isWorking(name: DaemonName): boolean {
    return (this.clusters[name] ?? this.single(name)).isWorking;
  }

  async readLog(name: DaemonName): Promise<string> {
    return (await Promise.all(this.named(name).map((daemon) => daemon.readLog()))).join('');
  }

  /** Starts a database server on a new, empty database. */
  async startEmpty(name: DatabaseName): Promise<void> {
    const cluster = this.clusters[name];
    if (cluster) return cluster.startEmpty();
    const daemon = this.single(name);
    await daemon.stop();
    await rm(daemon.file('db'), { force: true });
    await this.sandbox.run('ovsdb-tool', 'create', daemon.file('db'), findSchema(name));
    await daemon.start();
  }

  async apply(
    action: 'start' | 'stop' | 'awaitExit' | 'pause' | 'resume',
    name: DaemonName,
  ): Promise<void> {
    await Promise.all(this.named(name).map((daemon) => daemon[action]()));
  }

  private named(name: DaemonName): readonly Daemon[] {
    return this.clusters[name]?.members ?? [this.single(name)];
  }

  private single(name: DaemonName): Daemon {
    const daemon =
      this.singles.get(name) ??
      new Daemon(this.sandbox, this.dir, name, (flags) =>
        this.sandbox.run(...this.command(name), ...flags),
      );
    this.singles.set(name, daemon);
    return daemon;
  }

  private command(name: DaemonName): Command {
    const daemon = this.single(name);
    const control = `--unixctl=${daemon.file('ctl')}`;
    switch (name) {
      case 'nb':
      case 'sb':
      case 'db':
        return ['ovsdb-server', daemon.file('db'), `--remote=p${this.remote(name)}`, control];
      case 'vswitchd':
        return ['ovs-vswitchd', this.remote('db'), '--disable-system', '--enable-dummy'];
      case 'northd':
        return ['ovn-northd', `--ovnnb-db=${this.remote('nb')}`, `--ovnsb-db=${this.remote('sb')}`];
      case 'controller':
        return ['ovn-controller', this.remote('db')];
    }
  }
}
