import { type ObjectKey, objectKey } from '@/lib/compile/object-key';

import { Tally } from '../tally';
import type { DesiredState, Placed } from './desired';
import type { Differences } from './differences';
import type { LiveRows } from './northbound';
import { BINDING_STATES, type PortBinding, type Southbound } from './southbound';

interface RosterParts {
  live: LiveRows;
  desired: DesiredState;
  differences: Pick<Differences, 'sequenceOf' | 'onSequence'>;
  southbound: Pick<Southbound, 'bindingOf' | 'onBinding'> | undefined;
}

/** All that a status needs of an ordinary interface. */
interface Facts {
  network: ObjectKey;
  sequence: number;
  binding: PortBinding | undefined;
}

interface Entry {
  placed: Placed;
  /** Undefined for one that must be looked at by itself. */
  facts: Facts | undefined;
}

/** The interfaces of one group or network. All but `unusual` is of the ordinary ones. */
export interface Roster {
  unusual: Iterable<Placed>;
  count: number;
  networks: Iterable<ObjectKey>;
  /** The `nb_cfg` that covers their rows. */
  sequence: number;
  bindings: [binding: PortBinding, count: number][];
}

/**
 * Keeps count of each group's and network's interfaces, so that its status costs by its chassis and
 * not by its members. An interface is counted anew whenever any of its facts may have changed.
 */
export class Rosters {
  private readonly entries = new Map<string, Entry>();
  private readonly uncounted = new Set<string>();
  private mustCountAll = true;
  private readonly unusual = new Tally<Placed>();
  private readonly networks = new Tally<ObjectKey>();
  private readonly sequences = new Tally<number>();
  private readonly chassisWhere = {
    up: new Tally<string>(),
    claimed: new Tally<string>(),
    released: new Tally<string>(),
  };

  constructor(private readonly parts: RosterParts) {
    const changed = (id?: string): void => this.changed(id);
    parts.desired.onInterface(changed);
    parts.differences.onSequence(changed);
    parts.southbound?.onBinding(changed);
  }

  /** Good for one moment only. */
  of(holder: ObjectKey): Roster {
    this.catchUp();
    const networks = this.networks.under(holder);
    const bindingsIn = (state: PortBinding['state']): Roster['bindings'] =>
      [...this.chassisWhere[state].under(holder)].map(([chassis, n]) => [{ chassis, state }, n]);
    let [count, sequence] = [0, 0];
    for (const each of networks.values()) count += each;
    for (const each of this.sequences.under(holder).keys()) sequence = Math.max(sequence, each);
    return {
      unusual: this.unusual.under(holder).keys(),
      count,
      networks: networks.keys(),
      sequence,
      bindings: BINDING_STATES.flatMap(bindingsIn),
    };
  }

  /** The groups and networks of the interfaces whose rows these are. */
  holdersOf(rows: Iterable<string>): Set<ObjectKey> {
    this.catchUp();
    const holders = new Set<ObjectKey>();
    for (const uuid of rows) {
      for (const holder of this.entries.get(uuid)?.placed.object.within ?? []) holders.add(holder);
    }
    return holders;
  }

  /** Without an id, any may have. */
  private changed(id: string | undefined): void {
    if (id === undefined) this.mustCountAll = true;
    if (id === undefined || this.mustCountAll) return;
    this.uncount(id);
    if (this.parts.desired.object(objectKey('interface', id))) this.uncounted.add(id);
    else this.uncounted.delete(id);
  }

  private catchUp(): void {
    if (this.mustCountAll) {
      for (const id of this.entries.keys()) this.uncount(id);
      for (const id of this.parts.desired.interfaceIds()) this.uncounted.add(id);
      this.mustCountAll = false;
    }
    for (const id of this.uncounted) {
      const object = this.parts.desired.object(objectKey('interface', id));
      if (!object) continue;
      const entry = { placed: { id, object }, facts: this.factsOf({ id, object }) };
      this.entries.set(id, entry);
      this.count(entry, 1);
    }
    this.uncounted.clear();
  }

  /** Ordinary is a switch port of our own that holds its name, so that no foreign row can. */
  private factsOf({ id, object: { rows, within, error } }: Placed): Facts | undefined {
    const { live, differences, southbound } = this.parts;
    const network = within.find(isNetwork);
    const isOwnPort = !error && rows.length === 1 && rows[0]?.uuid === id;
    if (!network || !isOwnPort || live.table('Logical_Switch_Port').get(id)?.name !== id) return;
    return { network, sequence: differences.sequenceOf(id), binding: southbound?.bindingOf(id) };
  }

  private uncount(id: string): void {
    const entry = this.entries.get(id);
    if (entry) this.count(entry, -1);
    this.entries.delete(id);
  }

  private count({ placed, facts }: Entry, step: 1 | -1): void {
    for (const holder of placed.object.within) {
      if (!facts) {
        this.unusual.add(holder, placed, step);
        continue;
      }
      const { network, sequence, binding } = facts;
      this.networks.add(holder, network, step);
      this.sequences.add(holder, sequence, step);
      if (binding) this.chassisWhere[binding.state].add(holder, binding.chassis, step);
    }
  }
}

export function isNetwork(key: ObjectKey): boolean {
  return key.startsWith('network:');
}
