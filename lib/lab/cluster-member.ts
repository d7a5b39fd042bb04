import type { TlsFiles } from './certificates';
import type { Command } from './command';
import { Daemon } from './daemon';
import type { Sandbox } from './sandbox';

/** One ovsdb-server of a RAFT cluster. It can be stopped, started, paused and resumed. */
export class ClusterMember extends Daemon {
  /** The kernel picks it at the first start, and later starts keep it. */
  private port = 0;

  constructor(
    sandbox: Sandbox,
    dir: string,
    name: string,
    private readonly database: string,
    private readonly tls: TlsFiles | undefined,
  ) {
    super(sandbox, dir, name, (flags) => this.serve(flags));
  }

  /** For the lab's own daemons and tools. */
  get socket(): string {
    return `unix:${this.file('sock')}`;
  }

  /** For everyone else. */
  get remote(): string {
    return this.tls ? `ssl:127.0.0.1:${this.port}` : this.socket;
  }

  /** Where the other members reach it. */
  get raftAddress(): string {
    return `unix:${this.file('raft')}`;
  }

  /** What `cluster/status` prints, or nothing if it does not answer. */
  async status(): Promise<string> {
    return this.isWorking ? this.appctl('cluster/status', this.database).catch(() => '') : '';
  }

  /** Cuts it off from the other members, while its clients still reach it. */
  async isolate(): Promise<void> {
    await this.appctl('cluster/failure-test', 'stop-raft-rpc');
  }

  async rejoin(): Promise<void> {
    await this.appctl('cluster/failure-test', 'clear');
  }

  appctl(...args: string[]): Promise<string> {
    return this.sandbox.run('ovs-appctl', `--target=${this.file('ctl')}`, '--timeout=10', ...args);
  }

  private async serve(flags: string[]): Promise<void> {
    const command: Command = [
      'ovsdb-server',
      ...[this.file('db'), `--remote=p${this.socket}`, `--unixctl=${this.file('ctl')}`, ...flags],
    ];
    if (!this.tls) return void (await this.sandbox.run(...command));
    // OVSDB has TLS only over TCP, and nothing outside reaches the sandbox's own loopback.
    await this.sandbox.runOnOuterNetwork(
      ...command,
      `--remote=pssl:${this.port}:127.0.0.1`,
      `--private-key=${this.tls.keyFile}`,
      `--certificate=${this.tls.certificateFile}`,
      `--ca-cert=${this.tls.caFile}`,
    );
    if (this.port !== 0) return;
    // It opens its listeners before it answers a command.
    await this.appctl('version');
    const announced = [...(await this.readLog()).matchAll(/listening on port (\d+)/g)].at(-1);
    if (!announced) throw new Error(`The lab's ${this.name} did not open a port for TLS.`);
    this.port = Number(announced[1]);
  }
}
