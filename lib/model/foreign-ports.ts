import type { Surroundings } from '@/lib/compile/ovn/owners';

import type { ForeignAcl, PortCondition } from './schemas/adoption';

/** A switch port or a TAP that someone else made. Every name in it is that someone's text. */
export interface ForeignPort {
  readonly id: string;
  readonly name: string;
  /** The host of a TAP. Empty for a port in OVN. */
  readonly host: string;
  readonly switch: { readonly id: string; readonly name: string };
  /** Its addresses, as its owner wrote them. */
  readonly claims: readonly string[];
  /** As its owner last wrote it. */
  readonly portSecurity: readonly string[];
  /** The subnets that its switch or its DHCP options name. */
  readonly subnets: readonly string[];
  /** Why it cannot be adopted. */
  readonly obstacle?: string;
  /** Its agent lets it pass nothing. */
  readonly isShut?: boolean;
  /** Others' ACLs that may apply to it. */
  acls(): readonly ForeignAcl[];
  /** What else an operator should know before filtering it. */
  warnings(): readonly string[];
  /** Undefined where nothing of its owner's judges its traffic. */
  surroundings(): Surroundings | undefined;
  /** What filtering it may open or break, beyond what its own first packets show. */
  hazards(): readonly string[];
  /** On OVN: connection tracking, which its switch lacks, would let replies past the owner's drops. */
  opensByTracking?(): boolean;
}

/** How an adopted interface's port stands now. */
export interface Sighting {
  readonly condition: PortCondition;
  readonly port?: ForeignPort;
}

/** OVN's ports that Portcullis did not make. Checks no permission. */
export interface ForeignPorts {
  /** There is a northbound database, and it cannot be reached. */
  readonly isOutOfReach: boolean;
  /** Those that no interface has adopted. Empty while the northbound database is out of reach. */
  unmanaged(): ForeignPort[];
  sighting(interfaceId: string): Sighting;
  /** What OVN calls an interface's port, adopted or not. */
  portName(interfaceId: string): string;
  /** By interface, the adopted ports on which a foreign ACL may outrank ours, as last seen. */
  outranked(): ReadonlyMap<string, Surroundings>;
}

export const NO_FOREIGN_PORTS: ForeignPorts = {
  isOutOfReach: false,
  unmanaged: () => [],
  sighting: () => ({ condition: 'unknown' }),
  portName: (interfaceId) => interfaceId,
  outranked: () => new Map(),
};

/** By interface, the adopted ports on which a foreign ACL may outrank ours. */
export type Outranked = ReadonlyMap<string, Surroundings>;
