import { rm } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { TlsFiles } from './certificates';
import { ClusterMember } from './cluster-member';
import type { Sandbox } from './sandbox';
import { findSchema } from './schemas';

const DATABASES = { nb: 'OVN_Northbound', sb: 'OVN_Southbound' } as const;
const PATIENCE_MS = 60_000;

/** One of OVN's databases as a RAFT cluster of three. */
export class DatabaseCluster {
  readonly members: readonly [ClusterMember, ClusterMember, ClusterMember];

  constructor(
    private readonly sandbox: Sandbox,
    dir: string,
    private readonly name: keyof typeof DATABASES,
    tls: TlsFiles | undefined,
  ) {
    const member = (number: number): ClusterMember =>
      new ClusterMember(sandbox, dir, `${name}${number}`, DATABASES[name], tls);
    this.members = [member(1), member(2), member(3)];
  }

  /** A majority of its members is running. */
  get isWorking(): boolean {
    return this.members.filter((member) => member.isWorking).length >= 2;
  }

  /** Waits until a majority follows one working member, and gives it. */
  leader(): Promise<ClusterMember> {
    return this.until('has no leader', async () => {
      const statuses = await Promise.all(this.members.map((member) => member.status()));
      return this.members.find(
        ({ name }, index) =>
          statuses[index]?.includes('\nRole: leader\n') &&
          statuses.some((status) => status.includes(`\nLeader: ${name}\n`)),
      );
    });
  }

  async followers(): Promise<ClusterMember[]> {
    const leader = await this.leader();
    return this.members.filter((member) => member !== leader);
  }

  /** Makes the leader hand over, as it does before it compacts its log. Gives the new one. */
  async transferLeadership(): Promise<ClusterMember> {
    const former = await this.leader();
    return this.until('kept its leader', async () => {
      const leader = await this.leader();
      if (leader !== former) return leader;
      await former.appctl('cluster/failure-test', 'transfer-leadership');
    });
  }

  /** Replaces the cluster by a new and empty one, at the same addresses. */
  async startEmpty(): Promise<void> {
    await Promise.all(this.members.map((member) => member.stop()));
    await Promise.all(this.members.map((member) => rm(member.file('db'), { force: true })));
    const [first, ...others] = this.members;
    const tool = (...args: string[]): Promise<string> => this.sandbox.run('ovsdb-tool', ...args);
    await tool('create-cluster', first.file('db'), findSchema(this.name), first.raftAddress);
    await first.start();
    for (const member of others) {
      const addresses = [member.raftAddress, first.raftAddress];
      await tool('join-cluster', member.file('db'), DATABASES[this.name], ...addresses);
      await member.start();
      await this.until(`did not admit ${member.name}`, async () =>
        (await member.status()).includes('Status: cluster member') ? member : undefined,
      );
    }
  }

  private async until<T>(failure: string, find: () => Promise<T | undefined>): Promise<T> {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await delay(50)) {
      const found = await find();
      if (found) return found;
    }
    throw new Error(`The lab's ${this.name} cluster ${failure}.`);
  }
}
