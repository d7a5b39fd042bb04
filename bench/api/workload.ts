import { median } from '../support/measure';
import { only, times } from '../support/seed';
import { aclsNaming, Connection, type Endpoint, newSwitchPort, Refusal } from './endpoint';
import { memoryOf } from './memory';

/** Median milliseconds, and MiB. */
export type Results = Record<'rule' | 'port' | 'bulk' | 'list' | 'open', number> & {
  memory?: number;
};

interface Made {
  id: string;
  project_id: string;
}

const GROUPS = 100;
const CALLS_AT_ONCE = 4;

/** Makes about 2,000 rules in the token's project, which should be empty, and removes them again. */
export async function runWorkload(endpoint: Endpoint): Promise<Results> {
  const connection = new Connection(endpoint);
  const workload = new Workload(connection);
  try {
    await connection.open();
    const results = await workload.run();
    return { ...results, memory: endpoint.pid && (await memoryOf(endpoint.pid)) };
  } finally {
    await workload.cleanUp().finally(() => connection.close());
  }
}

class Workload {
  private readonly undo: (() => Promise<unknown>)[] = [];
  private lastPort = 10_000;

  constructor(private readonly server: Connection) {}

  async run(): Promise<Results> {
    const { server } = this;
    const group = await this.create('security_group');
    await this.liftQuota(group.project_id);
    const rule = await medianOf(15, 3, () => {
      const port = this.freshPort();
      return server.timeUntil(aclsNaming([port]), () => this.addRule(group, only(port)));
    });

    const { id: network_id } = await this.create('network');
    await this.create('subnet', { network_id, ip_version: 4, cidr: '198.51.100.0/24' });
    const port = await medianOf(15, 3, () =>
      server.timeUntil(newSwitchPort, () =>
        this.create('port', { network_id, security_groups: [group.id] }),
      ),
    );

    const bulk = await medianOf(5, 5, async () => {
      const target = await this.create('security_group');
      const ports = times(100, () => this.freshPort());
      const security_group_rules = ports.map((each) => ruleIn(target, only(each)));
      return server.timeUntil(aclsNaming(ports), () =>
        server.call('POST', '/security-group-rules', { security_group_rules }),
      );
    });

    const list = await medianOf(5, 1, async () => {
      const start = performance.now();
      const reply = await server.call<Record<string, Made[]>>('GET', '/security-group-rules');
      if ((reply.security_group_rules?.length ?? 0) < 1000) throw new Error('The list is short.');
      return performance.now() - start;
    });
    return { rule, port, bulk, list, open: await this.openPortEverywhere() };
  }

  async cleanUp(): Promise<void> {
    for (const step of this.undo.reverse()) await step();
  }

  /** By the best means that the server has: one port group, or else a rule in each group. */
  private async openPortEverywhere(): Promise<number> {
    const { server } = this;
    const shared = await this.create('port_group', { ports: [only(this.freshPort())] }).catch(
      (error: unknown) => {
        if (error instanceof Refusal && error.status === 404) return undefined;
        throw error;
      },
    );
    const groups: Made[] = [];
    while (groups.length < GROUPS) groups.push(await this.create('security_group'));
    const addToEach = async (ports: object): Promise<void> => {
      const waiting = [...groups];
      const work = async (): Promise<void> => {
        for (let next; (next = waiting.pop());) await this.addRule(next, ports);
      };
      await Promise.all(times(CALLS_AT_ONCE, work));
    };
    if (shared) await addToEach({ port_group_id: shared.id });

    return medianOf(5, 1, () => {
      const port = this.freshPort();
      return server.timeUntil(aclsNaming([port], GROUPS), () =>
        shared
          ? server.call('PUT', `/port-groups/${shared.id}/add_ports`, { ports: [only(port)] })
          : addToEach(only(port)),
      );
    });
  }

  private async liftQuota(projectId: string): Promise<void> {
    const path = `/quotas/${projectId}`;
    const { quota } = await this.server.callAsAdmin<{ quota: Record<string, number> }>('GET', path);
    const { security_group, security_group_rule } = quota;
    const set = (quota: object): Promise<unknown> =>
      this.server.callAsAdmin('PUT', path, { quota });
    // Limits rather than none, so that the server still has to count.
    await set({ security_group: 1000, security_group_rule: 100_000 });
    this.undo.unshift(() => set({ security_group, security_group_rule }));
  }

  private async create(kind: string, attributes: object = {}): Promise<Made> {
    const path = `/${kind.replaceAll('_', '-')}s`;
    const body = { [kind]: { name: 'bench', ...attributes } };
    const made = (await this.server.call<Record<string, Made>>('POST', path, body))[kind] as Made;
    this.undo.push(() => this.server.call('DELETE', `${path}/${made.id}`));
    return made;
  }

  private addRule(group: Made, ports: object): Promise<unknown> {
    const security_group_rule = ruleIn(group, ports);
    return this.server.call('POST', '/security-group-rules', { security_group_rule });
  }

  /** No two are neighbours, so no server can merge them into a range. */
  private freshPort(): number {
    return (this.lastPort += 2);
  }
}

async function medianOf(
  runs: number,
  warmUps: number,
  once: () => Promise<number>,
): Promise<number> {
  const samples: number[] = [];
  while (samples.length < warmUps + runs) samples.push(await once());
  return median(samples.slice(warmUps));
}

function ruleIn({ id }: Made, ports: object): object {
  const source = { direction: 'ingress', ethertype: 'IPv4', remote_ip_prefix: '192.0.2.0/24' };
  return { security_group_id: id, protocol: 'tcp', ...source, ...ports };
}
