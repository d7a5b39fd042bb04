import type { Chassis, DepartedChassis } from '@/lib/model/chassis';
import { type Change, OvsdbClient, type OvsdbOptions } from '@/lib/ovsdb';
import { groupBy } from '@/lib/policy/group-by';

import { ChassisLag } from './chassis-lag';
import { ChassisMemory, type Recollection } from './chassis-memory';
import { areReportsOff } from './global-options';

export const SOUTHBOUND_TABLES = {
  SB_Global: { nb_cfg: 'integer', options: 'map' },
  Chassis: { name: 'string', hostname: 'string', other_config: 'map' },
  Chassis_Private: { name: 'string', nb_cfg: 'integer' },
  Port_Binding: { logical_port: 'string', chassis: 'optional-uuid', up: 'optional-boolean' },
} as const;

type Tables = typeof SOUTHBOUND_TABLES;

/** `up` once the chassis has installed the port's own flows; `released` when it last held the port. */
export const BINDING_STATES = ['up', 'claimed', 'released'] as const;

export interface PortBinding {
  /** By name. */
  chassis: string;
  state: (typeof BINDING_STATES)[number];
}

export interface Placement extends PortBinding {
  /** The `nb_cfg` whose flows the chassis has installed, or -1 if it reports none. */
  sequence: number;
}

/** Which chassis holds or last held each port, and how far each chassis has got. */
export class Southbound {
  readonly client: OvsdbClient<Tables>;
  readonly memory = new ChassisMemory();
  readonly activeInterfaces = new Set<string>();
  private readonly bindingByPort = new Map<string, string>();
  private readonly sequenceByChassis = new Map<string, number>();
  /** The remembered ports that have no Port_Binding. */
  private readonly deletedPorts = new Set<string>();
  private readonly lag = new ChassisLag();
  private readonly bindingListeners: ((port?: string) => void)[] = [];
  private registered = new Set<string>();
  private gaps = 0;
  private gapsRecalled = 0;

  constructor(
    options: Omit<OvsdbOptions<Tables>, 'database' | 'tables'>,
    private readonly onChange: () => void,
  ) {
    this.client = new OvsdbClient({
      ...options,
      database: 'OVN_Southbound',
      tables: SOUTHBOUND_TABLES,
    });
    this.client.on('ready', () => {
      this.gaps++;
      this.reload();
    });
    this.client.on('update', (changes) => this.update(changes));
    this.client.on('disconnected', () => this.activeInterfaces.clear());
    for (const event of ['ready', 'update', 'disconnected'] as const)
      this.client.on(event, onChange);
  }

  /** Other servers may have seen what happened while we were not connected. */
  get mustRecall(): boolean {
    return this.gapsRecalled < this.gaps;
  }

  /** Whether a port with no placement is truly on no chassis. */
  get isKnown(): boolean {
    return this.client.ready && !this.mustRecall;
  }

  async recall(load: () => Promise<Recollection>): Promise<void> {
    const { gaps } = this;
    this.memory.recall(await load());
    this.gapsRecalled = gaps;
    if (this.client.ready) this.reload();
    this.onChange();
  }

  /** Forgets the chassis that an operator has retired. Without names, any may have been. */
  retire(names: readonly string[] | undefined): void {
    if (names?.length === 0) return;
    if (!names) this.gaps++;
    for (const name of names ?? []) this.memory.dropRetired(name);
    if (this.client.ready) this.reload();
    this.onChange();
  }

  bindingOf(port: string): PortBinding | undefined {
    const row = this.client.table('Port_Binding').get(this.bindingByPort.get(port) ?? '');
    const holder = this.client.table('Chassis').get(row?.chassis ?? '')?.name;
    if (holder !== undefined) return { chassis: holder, state: row?.up ? 'up' : 'claimed' };
    const last = this.memory.ports.get(port);
    return last === undefined ? undefined : { chassis: last, state: 'released' };
  }

  /** Calls back for each port whose binding may have changed; without one, all may have. */
  onBinding(listener: (port?: string) => void): void {
    this.bindingListeners.push(listener);
  }

  placementOf(port: string): Placement | undefined {
    const binding = this.bindingOf(port);
    return binding && this.placementAt(binding);
  }

  placementAt({ chassis, state }: PortBinding): Placement {
    const sequence = this.registered.has(chassis) ? this.sequenceByChassis.get(chassis) : -1;
    return { chassis, state, sequence: sequence ?? -1 };
  }

  chassis(newestSequence: number): Chassis[] {
    if (!this.client.ready) return [];
    const held = groupBy(this.client.table('Port_Binding').values(), ({ chassis }) => chassis);
    const canReport = !areReportsOff(this.global()?.options);
    return [...this.client.table('Chassis')].map(([uuid, { name, hostname, other_config }]) => ({
      name,
      hostname,
      physnets: other_config.get('ovn-bridge-mappings')?.match(/[^,:]+(?=:)/g) ?? [],
      isDead: canReport && this.lag.isDead(name),
      interfaces: held.get(uuid)?.length ?? 0,
      isCurrent: this.sequenceByChassis.get(name) === newestSequence,
    }));
  }

  /** The chassis that have left the southbound database, and that nobody has retired. */
  absent(): Omit<DepartedChassis, 'interfaces'>[] {
    if (!this.isKnown) return [];
    return [...this.memory.chassis].flatMap(([name, { hostname, leftInSight }]) =>
      this.registered.has(name) ? [] : { name, hostname, mayHoldAny: !leftInSight },
    );
  }

  /** Those of them that may still run a guest. */
  departed(): DepartedChassis[] {
    const absent = this.absent();
    const held = groupBy(absent.length > 0 ? this.memory.ports.values() : [], (name) => name);
    return absent
      .map((chassis) => ({ ...chassis, interfaces: held.get(chassis.name)?.length ?? 0 }))
      .filter(({ interfaces, mayHoldAny }) => interfaces > 0 || mayHoldAny);
  }

  reportedSequences(): number[] | undefined {
    if (!this.client.ready) return undefined;
    return [this.global()?.nb_cfg ?? 0, ...this.sequenceByChassis.values()];
  }

  private global(): { nb_cfg: number; options: ReadonlyMap<string, string> } | undefined {
    const [global] = this.client.table('SB_Global').values();
    return global;
  }

  private reload(): void {
    this.tell();
    this.bindingByPort.clear();
    this.activeInterfaces.clear();
    this.deletedPorts.clear();
    for (const port of this.memory.ports.keys()) this.deletedPorts.add(port);
    this.readChassis();
    for (const uuid of this.client.table('Port_Binding').keys()) this.noteBinding(uuid);
    this.readSequences();
  }

  private update(changes: readonly Change<Tables>[]): void {
    const tables = new Set(changes.map(({ table }) => table));
    if (tables.has('Chassis_Private') || tables.has('SB_Global')) this.readSequences();
    for (const change of changes) {
      if (change.table === 'Chassis_Private') this.forgetDeletedPorts(change.row.name);
    }
    for (const change of changes) {
      if (change.table !== 'Port_Binding') continue;
      const port = change.previous.logical_port ?? change.row.logical_port;
      this.bindingByPort.delete(port);
      this.activeInterfaces.delete(port);
      if (this.memory.ports.has(port)) this.deletedPorts.add(port);
      this.tell(port);
    }
    for (const { table, uuid } of changes) {
      if (table === 'Port_Binding') this.noteBinding(uuid);
    }
    if (tables.has('Chassis')) this.noteDepartures();
  }

  private noteBinding(uuid: string): void {
    const port = this.client.table('Port_Binding').get(uuid)?.logical_port;
    if (port === undefined) return;
    this.bindingByPort.set(port, uuid);
    this.deletedPorts.delete(port);
    const binding = this.bindingOf(port);
    this.memory.notePort(port, binding?.chassis);
    if (binding?.state === 'up') this.activeInterfaces.add(port);
    this.tell(port);
  }

  /** A chassis that has just come level has no flows for a port that was deleted before. */
  private forgetDeletedPorts(name: string): void {
    if (this.sequenceByChassis.get(name) !== this.global()?.nb_cfg) return;
    for (const port of this.deletedPorts) {
      if (this.memory.ports.get(port) !== name) continue;
      this.deletedPorts.delete(port);
      this.memory.notePort(port, undefined);
      this.tell(port);
    }
  }

  private noteDepartures(): void {
    const before = this.registered;
    this.readChassis();
    const inUse = new Set(this.memory.ports.values());
    for (const [name, known] of this.memory.chassis) {
      if (this.registered.has(name) || !(before.has(name) || known.leftInSight)) continue;
      const isNeeded = inUse.has(name) || this.mustRecall;
      this.memory.noteChassis(name, isNeeded ? { ...known, leftInSight: true } : undefined);
    }
  }

  private readChassis(): void {
    this.registered = new Set();
    for (const { name, hostname } of this.client.table('Chassis').values()) {
      this.registered.add(name);
      this.memory.noteChassis(name, { hostname, leftInSight: false });
    }
  }

  private readSequences(): void {
    this.sequenceByChassis.clear();
    for (const { name, nb_cfg } of this.client.table('Chassis_Private').values()) {
      this.sequenceByChassis.set(name, nb_cfg);
    }
    this.lag.note(this.sequenceByChassis, this.global()?.nb_cfg ?? 0);
  }

  private tell(port?: string): void {
    for (const listener of this.bindingListeners) listener(port);
  }
}
