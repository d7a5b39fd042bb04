export interface Chassis {
  readonly name: string;
  readonly hostname: string;
  /** The physical networks in its `ovn-bridge-mappings`. */
  readonly physnets: readonly string[];
  readonly isDead: boolean;
  readonly interfaces: number;
  /** It has installed the flows of the newest change. */
  readonly isCurrent: boolean;
}

/** One that has left the southbound database, and whose guests may run on under its last flows. */
export interface DepartedChassis extends Pick<Chassis, 'name' | 'hostname' | 'interfaces'> {
  /** No server saw it leave, so any interface that is not bound elsewhere may be there. */
  readonly mayHoldAny: boolean;
}
