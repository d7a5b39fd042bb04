import type { BackendName } from '@/lib/compile/backends/backend';
import type { RuleSize } from '@/lib/compile/backends/rack-switch';

export const NETWORK_TYPES = ['geneve', 'vxlan', 'vlan', 'flat'] as const;
export type NetworkType = (typeof NETWORK_TYPES)[number];

export const VNIC_TYPES = ['normal', 'direct', 'macvtap', 'direct-physical'] as const;
export type VnicType = (typeof VNIC_TYPES)[number];

export interface Segment {
  readonly type: NetworkType;
  /** Null for a tunnel. */
  readonly physnet: string | null;
  readonly id: number | null;
  /** Handed down by a driver, and held only while a binding uses it. */
  readonly isDynamic?: true;
}

/** The interface, as it will be once the write commits. */
export interface Port {
  readonly vnicType: VnicType;
  readonly profile: Readonly<Record<string, unknown>>;
  readonly mac: string;
  readonly fixedIps: readonly string[];
  readonly pairs: readonly { mac: string; ip: string }[];
  readonly portSecurity: boolean;
  readonly groups: readonly { stateful: boolean }[];
  readonly hasOperatorRules?: boolean;
  readonly isQuarantined?: boolean;
  /** Of all its groups and operator policies. Left unread while only drivers that take any rule are involved. */
  readonly rules?: readonly RuleSize[];
  readonly network: { readonly segments: readonly Segment[]; readonly vlanTransparent: boolean };
}

/** A Portcullis agent, seen from one network. */
export interface Agent {
  readonly hostId: string;
  readonly isDead: boolean;
  /** The bridge that carries the network there, if one does. */
  readonly bridge: string | undefined;
}

/** What an interface's policy is compiled for, and the agent that it is sent to, if any. */
export interface Target {
  readonly name: BackendName;
  readonly agent?: Agent;
}

export interface RackSwitch extends Agent {
  /** The physical network that joins the host to it. */
  readonly physnet: string;
  /** The network's dynamic VLAN there, or the next free one. Undefined when none is left. */
  readonly vlan: number | undefined;
  readonly budget: number;
  readonly usedByOthers: number;
}

/** The host that an interface names. What it lacks is undefined. */
export interface Host {
  readonly chassis?: { readonly isDead: boolean; readonly physnets: readonly string[] };
  readonly agent?: Agent;
  readonly sriovPhysnets: readonly string[];
  /** Its NICs send every frame to the switch, even one for another function of the same NIC. */
  readonly isVepa: boolean;
  readonly rackSwitch?: RackSwitch;
}

export interface BindingRequest {
  readonly port: Port;
  readonly host: Host;
}

export interface Level {
  readonly driver: string;
  readonly segment: Segment;
}

export interface Vif {
  readonly type: string;
  readonly details: Readonly<Record<string, string | boolean>>;
}

/** A driver's no. Projects read these, so they name no host, switch or group. */
export interface Objection {
  /** A clause that follows the driver's name and a colon. */
  readonly reason: string;
  /** A sentence on what to change. */
  readonly remedy?: string;
}

export function describeSegment({ type, physnet, id, isDynamic }: Segment): string {
  const parts = [isDynamic && 'dynamic', type, id, physnet && `on ${physnet}`];
  return parts.filter(Boolean).join(' ');
}

/** Whether the NIC's own switch is one that Open vSwitch programs. */
export function isSwitchdev({ profile: { capabilities } }: Port): boolean {
  return Array.isArray(capabilities) && capabilities.includes('switchdev');
}
