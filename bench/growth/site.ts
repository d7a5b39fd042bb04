import path from 'node:path';
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';

import { Client } from '@/e2e/support/client';
import { ovnOf } from '@/e2e/support/server';
import { RULE_KEY } from '@/lib/compile/ovn/groups';
import { OPERATOR_RULE_KEY } from '@/lib/compile/ovn/operator/set-rows';
import { bundleProgram } from '@/lib/helper-programs';
import { type Lab, startLab } from '@/lib/lab';
import { DEFAULT_LIMITS } from '@/lib/model/limits';
import type { Settings } from '@/lib/model/settings';
import { OvsdbClient } from '@/lib/ovsdb';
import { packageRoot } from '@/lib/package-root';

import { memoryOf } from '../api/memory';
import { timed } from '../support/measure';
import type { Samples, Shape } from './seed';
import type { Commands } from './server-process';

/** One folder below the package, where a bundle must be to find the migrations. */
const PROGRAM = path.join(packageRoot(), 'test-results/growth-server.mjs');
/** A full sync keeps ovsdb-server from answering probes, and a reconnect would swallow the update. */
const NORTHBOUND = { database: 'OVN_Northbound', probeIntervalMs: 300_000 };
const WATCHED = {
  ACL: { match: 'string', external_ids: 'map' },
  Logical_Switch_Port: { name: 'string' },
} as const;

/** One installation: a database, OVN's two databases with nothing reading them, and a server. */
export class Site {
  samples!: Samples;
  member!: Client;
  admin!: Client;
  private url = '';
  private readonly ruleIds = new Set<string>();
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
    this.watcher = new OvsdbClient({ ...NORTHBOUND, remote, tables: WATCHED });
    this.watcher.on('update', (changes) => {
      const acls = changes.flatMap((change) => (change.table === 'ACL' ? change.row : []));
      const ids = acls.flatMap(
        ({ external_ids: labels }) =>
          (labels.get(RULE_KEY) ?? labels.get(OPERATOR_RULE_KEY))?.split(' ') ?? [],
      );
      for (const id of ids) this.ruleIds.add(id);
    });
    this.child = fork(PROGRAM, { execArgv: ['--expose-gc'], serialization: 'advanced' });
    this.child.on('exit', () => this.exited.abort('The server process ended.'));
  }

  static async seed(databaseUrl: string, shape: Shape): Promise<Site> {
    // Bundled as the product is: run from source, it would be slower and larger.
    await bundleProgram('bench/growth/server-process.ts', PROGRAM);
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

  /** Starts on an empty northbound database, and gives the milliseconds to two moments. */
  async timeFullSync(): Promise<{ written: number; applied: number }> {
    await this.lab.wipeNorthbound();
    const tables = { Logical_Switch: { name: 'string' } } as const;
    const remote = this.lab.northbound;
    // A sync is one transaction, so its few switches speak for all of its rows.
    const switches = new OvsdbClient({ ...NORTHBOUND, remote, tables });
    switches.start();
    await once(switches, 'ready');
    const [written, applied] = await Promise.all([
      timed(() => once(switches, 'update')),
      timed(() => this.start()),
    ]).finally(() => switches.close());
    return { written, applied };
  }

  memoryMiB(): Promise<number> {
    return memoryOf(this.child.pid as number);
  }

  /** Signs a member in, and starts to watch the northbound database. */
  async attend(): Promise<void> {
    this.admin = await Client.signIn(this.url, 'admin', 'admin');
    this.member = await this.admin.addAccount('member', this.samples);
    this.watcher.start();
    await once(this.watcher, 'ready');
  }

  /** Resolves once the northbound database has the row. */
  async holds(table: keyof typeof WATCHED, uuid: string): Promise<void> {
    while (!this.watcher.table(table).has(uuid)) await this.nextTransaction();
  }

  async holdsRule(id: string): Promise<void> {
    while (!this.ruleIds.has(id)) await this.nextTransaction();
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
