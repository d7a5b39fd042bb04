export interface KnownChassis {
  readonly hostname: string;
  /** A server watched it leave, and so saw every port that it held. */
  readonly leftInSight: boolean;
}

/** By name. In a list of changes, undefined stands for one to forget. */
export interface Recollection<Missing = never> {
  chassis: Map<string, KnownChassis | Missing>;
  /** The chassis that each port was last bound to. */
  ports: Map<string, string | Missing>;
}

/**
 * Where each port last ran. When ovn-controller stops in good order it takes its chassis and its
 * bindings out of the southbound database, while its guests run on under the flows that it leaves.
 */
export class ChassisMemory {
  private known: Recollection = { chassis: new Map(), ports: new Map() };
  private unsaved: Recollection<undefined> = { chassis: new Map(), ports: new Map() };

  get chassis(): ReadonlyMap<string, KnownChassis> {
    return this.known.chassis;
  }

  get ports(): ReadonlyMap<string, string> {
    return this.known.ports;
  }

  get hasUnsaved(): boolean {
    return this.unsaved.chassis.size + this.unsaved.ports.size > 0;
  }

  notePort(port: string, chassis: string | undefined): void {
    if (this.known.ports.get(port) === chassis) return;
    put(this.known.ports, port, chassis);
    this.unsaved.ports.set(port, chassis);
  }

  noteChassis(name: string, next: KnownChassis | undefined): void {
    const known = this.known.chassis.get(name);
    if (known?.hostname === next?.hostname && known?.leftInSight === next?.leftInSight) return;
    put(this.known.chassis, name, next);
    this.unsaved.chassis.set(name, next);
  }

  /** The database has forgotten it already. */
  dropRetired(name: string): void {
    for (const { chassis, ports } of [this.known, this.unsaved]) {
      chassis.delete(name);
      for (const [port, last] of ports) if (last === name) ports.delete(port);
    }
  }

  /** Takes what the database holds, apart from what it has yet to be told. */
  recall(stored: Recollection): void {
    for (const [name, next] of this.unsaved.chassis) put(stored.chassis, name, next);
    for (const [port, next] of this.unsaved.ports) put(stored.ports, port, next);
    this.known = stored;
  }

  /** What changes meanwhile stays unsaved, as does everything if `store` fails. */
  async save(store: (changes: Recollection<undefined>) => Promise<void>): Promise<void> {
    const changes = { chassis: new Map(this.unsaved.chassis), ports: new Map(this.unsaved.ports) };
    await store(changes);
    for (const kind of ['chassis', 'ports'] as const) {
      for (const [key, value] of changes[kind]) {
        if (this.unsaved[kind].get(key) === value) this.unsaved[kind].delete(key);
      }
    }
  }
}

function put<Value>(map: Map<string, Value>, key: string, value: Value | undefined): void {
  if (value === undefined) map.delete(key);
  else map.set(key, value);
}
