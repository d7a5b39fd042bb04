import { coalesce } from '@/lib/backends/coalesce';
import type { Guest, GuestOptions, Lab, Listeners } from '@/lib/lab';
import { agentPlacements } from '@/lib/resources/common/placement';
import type { Runtime } from '@/lib/runtime';

import { DEMO_HOST } from './ovs-host';
import { DEMO_SWITCH, RACK_BRIDGE } from './rack';

/** Each guest is a process, so a demo with many interfaces plugs in only the oldest. */
const MAX_GUESTS = 24;

const ON_EVERY_HOST = [22, 9100];

/** By the first word of an interface's name. Any other guest runs a web server. */
const SERVICES = new Map<string, Listeners>([
  ['bastion', { udp: [51820] }],
  ['app', { tcp: [2379, 6443, 8080, 8443, 9000, 9090, 10250, 30080] }],
  ['cache', { tcp: [5000, 9092] }],
  ['node', { tcp: [10250, 31223, 31500, 31883, 32331] }],
  ['storage', { tcp: [3260, 4420, 7480] }],
  ['db', { tcp: [5432, 6379, 9187] }],
]);
const WEB_SERVER: Listeners = { tcp: [80, 443, 8000, 8080, 9113], udp: [443] };

/** Keeps a listening guest plugged in behind each interface, those made in the panel too. */
export class DemoGuests {
  private readonly running = new Map<string, Guest>();
  private readonly sync = coalesce(() => this.syncOnce());
  private syncedGeneration: bigint | undefined;
  private unsubscribe = (): void => {};

  constructor(
    private readonly runtime: Runtime,
    private readonly labs: Record<'ovn' | 'host' | 'rack', Lab>,
  ) {}

  async start(): Promise<void> {
    await this.sync();
    this.unsubscribe = this.runtime.enforcement.subscribe(() => {
      this.sync().catch((err) => this.runtime.log.warn({ err }, 'Could not plug in a guest'));
    });
  }

  list(): Guest[] {
    return [...this.running.values()];
  }

  async close(): Promise<void> {
    this.unsubscribe();
    await this.sync().catch(() => {});
  }

  private async syncOnce(): Promise<void> {
    const { generation } = await this.runtime.db.installation.findFirstOrThrow();
    if (generation === this.syncedGeneration) return;
    this.syncedGeneration = generation;

    // Keyed by all that a guest is made from, so a new address or MAC gives a new guest.
    const wanted = new Map((await this.wanted()).map((guest) => [JSON.stringify(guest), guest]));
    for (const [key, guest] of this.running) {
      if (wanted.has(key)) continue;
      this.running.delete(key);
      await guest.remove();
    }
    const missing = [...wanted].filter(([key]) => !this.running.has(key));
    await Promise.all(missing.map(([key, options]) => this.plug(key, options)));
  }

  private async plug(key: string, options: GuestOptions): Promise<void> {
    const { ovn, host, rack } = this.labs;
    const lab = options.bridge === RACK_BRIDGE ? rack : options.bridge ? host : ovn;
    const guest = await lab.addGuest(options);
    this.running.set(key, guest);
    const { tcp = [], udp } = SERVICES.get(options.name) ?? WEB_SERVER;
    await guest.listen({ tcp: [...ON_EVERY_HOST, ...tcp], udp });
  }

  private async wanted(): Promise<GuestOptions[]> {
    const rows = await this.runtime.db.interface.findMany({
      where: { adoption: null, admin_state_up: true, network: { admin_state_up: true } },
      include: { fixed_ips: { include: { subnet: true }, orderBy: { position: 'asc' } } },
      orderBy: [{ created_at: 'asc' }, { id: 'asc' }],
      take: MAX_GUESTS,
    });
    const placements = await agentPlacements(this.runtime.db, rows);
    const inLab = rows.filter(({ id }) =>
      [DEMO_HOST, DEMO_SWITCH].includes(placements.get(id)?.hostName ?? DEMO_HOST),
    );
    return inLab.map((row) => ({
      bridge: placements.get(row.id)?.bridge,
      name: [...SERVICES.keys()].find((tier) => row.name.startsWith(tier)) ?? 'web',
      interfaceId: row.id,
      mac: row.mac_address,
      addresses: row.fixed_ips.map(({ ip_address, subnet }) =>
        subnet.cidr.replace(/.*(?=\/)/, ip_address),
      ),
    }));
  }
}
