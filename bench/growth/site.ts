import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';

import { Client } from '@/e2e/support/client';
import { ovnOf } from '@/e2e/support/server';
import { type Lab, startLab } from '@/lib/lab';
import { OvsdbClient } from '@/lib/ovsdb';
import { packageRoot } from '@/lib/package-root';
import type { Settings } from '@/lib/server/settings';
import { DEFAULT_LIMITS } from '@/lib/services/limits';

import type { Samples, Shape } from './seed';
import type { Commands } from './server-process';

const WATCHED = { ACL: { match: 'string' }, Logical_Switch_Port: { name: 'string' } } as const;

/** One installation: a database, OVN's two databases with nothing reading them, and a server. */
export class Site {
  samples!: Samples & { emptyHeapMiB: number };
  member!: Client;
  private url = '';
  private readonly settings: Settings;
  private readonly watcher: OvsdbClient<typeof WATCHED>;
  private readonly child: ChildProcess;
  private readonly exited = new AbortController();

  private constructor(
    readonly lab: Lab,
    databaseUrl: string,
  ) {
    const common = { host: '127.0.0.1', port: 0, limits: DEFAULT_LIMITS, logLevel: 'error' };
    this.settings = { ...common, dataDir: lab.dir, databaseUrl, ovn: ovnOf(lab) };
    const remote = lab.northbound;
    this.watcher = new OvsdbClient({ remote, database: 'OVN_Northbound', tables: WATCHED });
    this.child = fork(path.join(packageRoot(), 'bench/growth/server-process.ts'), {
      execArgv: [...process.execArgv, '--expose-gc'],
      serialization: 'advanced',
    });
    this.child.on('exit', () => this.exited.abort('The server process ended.'));
  }

  static async seed(databaseUrl: string, shape: Shape): Promise<Site> {
    const lab = await startLab();
    for (const name of ['controller', 'northd', 'vswitchd'] as const) await lab.stopDaemon(name);
    const site = new Site(lab, databaseUrl);
    site.samples = await site.call('seed', site.settings, shape);
    return site;
  }

  async call<Name extends keyof Commands>(
    name: Name,
    ...args: Parameters<Commands[Name]>
  ): Promise<Awaited<ReturnType<Commands[Name]>>> {
    this.child.send([name, ...args]);
    const [{ result }] = await once(this.child, 'message', { signal: this.exited.signal });
    return result;
  }

  async start(): Promise<void> {
    this.url = await this.call('start', this.settings);
  }

  /** Signs a member in, and starts to watch the northbound database. */
  async attend(): Promise<void> {
    const admin = await Client.signIn(this.url, 'admin', 'admin');
    this.member = await admin.addAccount('member', this.samples);
    this.watcher.start();
    await once(this.watcher, 'ready');
  }

  /** Resolves once the northbound database has the row. */
  async holds(table: keyof typeof WATCHED, uuid: string): Promise<void> {
    while (!this.watcher.table(table).has(uuid)) await this.nextTransaction();
  }

  async nextTransaction(): Promise<void> {
    await once(this.watcher, 'update', { signal: this.exited.signal });
  }

  async close(): Promise<void> {
    this.watcher.close();
    if (this.child.connected) this.child.disconnect();
    await this.lab.stop();
  }
}
