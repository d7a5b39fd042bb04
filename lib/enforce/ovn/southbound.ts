import { type Change, OvsdbClient, type OvsdbOptions } from '@/lib/ovsdb';
import { groupBy } from '@/lib/policy/group-by';

import type { Chassis } from '../types';
import { ChassisLag } from './chassis-lag';
import { isCountable } from './sequence';

export const SOUTHBOUND_TABLES = {
  SB_Global: { nb_cfg: 'integer' },
  Chassis: { name: 'string', hostname: 'string', other_config: 'map' },
  Chassis_Private: { name: 'string', nb_cfg: 'integer' },
  Port_Binding: { logical_port: 'string', chassis: 'optional-uuid', up: 'optional-boolean' },
} as const;

type Tables = typeof SOUTHBOUND_TABLES;

export interface Placement {
  chassis: string;
  /** The `nb_cfg` whose flows the chassis has installed, or -1 if it reports none. */
  sequence: number;
  /** The chassis has installed this interface's own flows. */
  isUp: boolean;
}

/** What a port's binding says. */
export interface Seat {
  /** The UUID of the chassis's row. */
  chassis: string;
  isUp: boolean;
}

/** Which chassis holds each interface, and how far each chassis has got. */
export class Southbound {
  readonly client: OvsdbClient<Tables>;
  readonly activeInterfaces = new Set<string>();
  private readonly bindingByPort = new Map<string, string>();
  private readonly sequenceByChassis = new Map<string, number>();
  private readonly lag = new ChassisLag();
  private readonly seatListeners: ((port?: string) => void)[] = [];

  constructor(options: Omit<OvsdbOptions<Tables>, 'database' | 'tables'>, onChange: () => void) {
    this.client = new OvsdbClient({
      ...options,
      database: 'OVN_Southbound',
      tables: SOUTHBOUND_TABLES,
    });
    this.client.on('ready', () => this.reload());
    this.client.on('update', (changes) => this.update(changes));
    this.client.on('disconnected', () => this.activeInterfaces.clear());
    for (const event of ['ready', 'update', 'disconnected'] as const)
      this.client.on(event, onChange);
  }

  seatOf(port: string): Seat | undefined {
    const binding = this.client.table('Port_Binding').get(this.bindingByPort.get(port) ?? '');
    return binding?.chassis ? { chassis: binding.chassis, isUp: binding.up === true } : undefined;
  }

  /** Calls back for each port whose seat may have changed; without one, all may have. */
  onSeat(listener: (port?: string) => void): void {
    this.seatListeners.push(listener);
  }

  placementOf(port: string): Placement | undefined {
    const seat = this.seatOf(port);
    return seat && this.placementAt(seat);
  }

  placementAt({ chassis, isUp }: Seat): Placement | undefined {
    const name = this.client.table('Chassis').get(chassis)?.name;
    if (name === undefined) return undefined;
    return { chassis: name, sequence: this.sequenceByChassis.get(name) ?? -1, isUp };
  }

  chassis(newestSequence: number): Chassis[] {
    if (!this.client.ready) return [];
    const held = groupBy(this.client.table('Port_Binding').values(), ({ chassis }) => chassis);
    return [...this.client.table('Chassis')].map(([uuid, { name, hostname, other_config }]) => ({
      name,
      hostname,
      physnets: other_config.get('ovn-bridge-mappings')?.match(/[^,:]+(?=:)/g) ?? [],
      isDead: this.lag.isDead(name),
      interfaces: held.get(uuid)?.length ?? 0,
      isCurrent: this.sequenceByChassis.get(name) === newestSequence,
    }));
  }

  /** Of those that our count can ever reach. */
  highestSequence(): number {
    return Math.max(0, ...[...this.sequenceByChassis.values()].filter(isCountable));
  }

  private reload(): void {
    for (const tell of this.seatListeners) tell();
    this.bindingByPort.clear();
    this.activeInterfaces.clear();
    for (const uuid of this.client.table('Port_Binding').keys()) this.noteBinding(uuid);
    this.readSequences();
  }

  private update(changes: readonly Change<Tables>[]): void {
    for (const change of changes) {
      if (change.table !== 'Port_Binding') continue;
      const port = change.previous.logical_port ?? change.row.logical_port;
      this.bindingByPort.delete(port);
      this.activeInterfaces.delete(port);
      for (const tell of this.seatListeners) tell(port);
    }
    for (const { table, uuid } of changes) {
      if (table === 'Port_Binding') this.noteBinding(uuid);
    }
    if (changes.some(({ table }) => table === 'Chassis_Private' || table === 'SB_Global'))
      this.readSequences();
  }

  private noteBinding(uuid: string): void {
    const binding = this.client.table('Port_Binding').get(uuid);
    if (!binding) return;
    this.bindingByPort.set(binding.logical_port, uuid);
    for (const tell of this.seatListeners) tell(binding.logical_port);
    if (binding.chassis && binding.up) this.activeInterfaces.add(binding.logical_port);
  }

  private readSequences(): void {
    this.sequenceByChassis.clear();
    for (const { name, nb_cfg } of this.client.table('Chassis_Private').values()) {
      this.sequenceByChassis.set(name, nb_cfg);
    }
    const [global] = this.client.table('SB_Global').values();
    this.lag.note(this.sequenceByChassis, global?.nb_cfg ?? 0);
  }
}
