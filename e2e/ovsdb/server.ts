import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';

const SCHEMA = '/usr/share/ovn/ovn-nb.ovsschema';

export const run = promisify(execFile);

export function tempDir() {
  const dir = mkdtempSync(join(tmpdir(), 'ovsdb-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

/** A real ovsdb-server in a directory of its own, killed when the test ends. */
export class Server {
  private readonly dir = tempDir();
  private readonly file = join(this.dir, 'db');
  private readonly control = join(this.dir, 'ctl');
  private readonly log = join(this.dir, 'log');
  private readonly raftAddress = `unix:${this.dir}/raft`;
  readonly remote = `unix:${this.dir}/sock`;
  private child: ChildProcess | undefined;

  private constructor(private readonly args: string[] = []) {
    onTestFinished(() => this.kill());
  }

  static async standalone(...args: string[]) {
    const server = new Server(args);
    await run('ovsdb-tool', ['create', server.file, SCHEMA]);
    await server.start();
    return server;
  }

  /** Three members, of which the first leads. */
  static async cluster() {
    const members = [new Server(), new Server(), new Server()] as const;
    const [first, ...others] = members;
    await run('ovsdb-tool', ['create-cluster', first.file, SCHEMA, first.raftAddress]);
    await first.start();
    for (const member of others) {
      const addresses = [member.raftAddress, first.raftAddress];
      await run('ovsdb-tool', ['join-cluster', member.file, 'OVN_Northbound', ...addresses]);
      await member.start();
      await expect
        .poll(() => member.appctl('cluster/status', 'OVN_Northbound'))
        .toContain('Status: cluster member');
    }
    return members;
  }

  async start() {
    const args = [
      `--remote=p${this.remote}`,
      `--unixctl=${this.control}`,
      `--log-file=${this.log}`,
    ];
    this.child = spawn('ovsdb-server', [...args, ...this.args, this.file], {
      env: { ...process.env, OVS_RUNDIR: this.dir },
      stdio: 'ignore',
    });
    await once(this.child, 'spawn');
    await expect.poll(() => this.appctl('ovsdb-server/list-dbs')).toContain('_Server');
  }

  async appctl(...command: string[]) {
    return (await run('ovs-appctl', ['-t', this.control, ...command])).stdout;
  }

  /** The port that the kernel picked for a listener on port 0. */
  async port() {
    const find = () => /listening on port (\d+)/.exec(readFileSync(this.log, 'utf8'))?.[1];
    await expect.poll(find).toBeDefined();
    return Number(find());
  }

  freeze() {
    this.child?.kill('SIGSTOP');
  }

  thaw() {
    this.child?.kill('SIGCONT');
  }

  async kill() {
    const { child } = this;
    this.child = undefined;
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }
}
