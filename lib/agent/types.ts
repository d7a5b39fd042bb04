import type { TracePacket } from '@/lib/compile/openflow/trace';
import type { OperatorOrder, Shared } from '@/lib/formats/operator-protocol';
import type { PortPolicy } from '@/lib/formats/port-security';
import type { InstanceData } from '@/lib/formats/port-security/instance';
import type { WatchOrder } from '@/lib/formats/traffic-protocol';
import type { Direction } from '@/lib/policy/rule';

/** A TAP by its name, or by the `external_ids:iface-id` of its Interface row. */
export type TapSelector = { tap: string } | { ifaceId: string };

export type Guard =
  | { kind: 'filter'; policy: PortPolicy; operator?: OperatorOrder }
  /** Admits all that the operator rules do not deny: for an interface with port security off. */
  | { kind: 'unpinned'; mac: string; isRouter: boolean; operator: OperatorOrder }
  /** Drops everything, both ways: for an interface that is down or has lost its binding. */
  | { kind: 'shut'; reason: string }
  /** No flows at all: for one with port security off and no operator rule. */
  | { kind: 'open' };

/** What the host is to do for one TAP. Plain JSON. */
export interface HostObject {
  /** Unique among the objects of one origin. */
  name: string;
  bridge: string;
  port: TapSelector;
  guard: Guard;
  /**
   * What becomes of the TAP when the server stops sending the object. With `shut`, the default, it
   * is shut, whenever it is there, until another object takes it or an operator releases it.
   */
  whenRemoved?: 'shut' | 'release';
  /** Tells it from an earlier or later object of the same name. */
  uid?: string;
  /** For the metadata service. It never reaches a flow, a status or a log. */
  instance?: InstanceData;
  /** Present if its traffic is to be watched. `version` is the server's for this object. */
  watch?: WatchOrder & { version: string };
}

/** All that the server wants of this host. */
export interface ManagedSet {
  /** The server's identity. Generations of different installations are not compared. */
  installation: string;
  generation: number;
  /** Kept with the generation, and shown to the server at the next connection. */
  term?: string;
  objects: HostObject[];
  /** The operator rules that the objects name. */
  shared?: Shared;
  /** The bridges on which a port with no guard passes nothing. If left out, they stay as they are. */
  closedBridges?: string[];
}

export type Origin = 'local' | 'server';

export interface ObjectKey {
  origin: Origin;
  name: string;
}

export type ObjectState =
  /** The switch holds exactly the flows of the policy. */
  | 'enforced'
  /** It holds them, but someone else's flow or setting can take packets past them. */
  | 'overridden'
  /** The switch drops everything from and to the TAP, as asked. */
  | 'shut'
  | 'open'
  /** The TAP is not on the bridge yet. */
  | 'waiting'
  /** See the reason. Where there is a TAP and a switch to talk to, the TAP is shut. */
  | 'failed';

export interface ObjectStatus extends ObjectKey {
  bridge: string;
  state: ObjectState;
  /** A sentence, for every state but `enforced` and `open`. */
  reason: string | null;
  tap: string | null;
  ofport: number | null;
  /** As `ovs-ofctl` prints it, such as `0x5053c0011b2c3d4e`. Null when there are no flows. */
  cookie: string | null;
  flowCount: number;
  /** The server no longer sends this object, and its TAP is being kept shut. */
  removed: boolean;
}

export interface BridgeStatus {
  name: string;
  failMode: 'secure' | 'standalone';
  /** A VM's port with no guard passes nothing on it. */
  isClosed: boolean;
  /** Every TAP or other interface on it, guarded or not. */
  ports: {
    name: string;
    ofport: number | null;
    ifaceId: string | null;
    mac: string | null;
    /** Why it could not be guarded. */
    obstacle?: string;
    /** On a closed bridge, what becomes of a VM's port that has no object. */
    unguarded?: 'shut' | 'passing';
  }[];
  warnings: string[];
  /** What others' flows do: only `NORMAL`, something else, or bypass ours. */
  ownFlows?: 'plain' | 'other' | 'bypass';
  /** Those of operator rules and their address lists, which belong to no one object. */
  sharedFlowCount?: number;
  /** Why its flows could not be read or written, if they could not. */
  error: string | null;
}

export interface HostStatus {
  /** That of the `ManagedSet` which `objects` reflect, or null if none was ever received. */
  generation: number | null;
  term?: string;
  /** Why Open vSwitch's database cannot be reached, if it cannot. */
  error: string | null;
  /** Why the state is enforced and not saved, if it is not. */
  diskProblem: string | null;
  /** Why a VM that started now might not be guarded, even with every bridge in line. */
  gaps: string[];
  objects: ObjectStatus[];
  bridges: BridgeStatus[];
}

export interface ShutTap {
  tap: string;
  bridge: string;
  /** That of the object that it has lost, or its own if it never had one. */
  name: string;
}

/** Packets of both directions that a rule admitted since its object's flows last changed. */
export interface RuleCount {
  direction: Direction;
  /** The rule's place in `acl.ingress` or `acl.egress`. */
  index: number;
  id: string | null;
  packets: number;
  bytes: number;
}

export interface TraceResult {
  verdict: 'allow' | 'drop';
  /** The rule that admitted the packet. Null for a drop, a default or a built-in exemption. */
  rule: Pick<RuleCount, 'direction' | 'index' | 'id'> | null;
  /** What `ofproto/trace` printed. */
  output: string;
}

export type { TracePacket };

/** The host's side of PortSecurity, as `openHost` gives it. */
export interface Host {
  /**
   * Stores the set in place of the last one, brings the switch in line, and gives the result.
   * Rejects, changing nothing, if the set is malformed or its generation is lower than the stored
   * one (`StaleGenerationError`). Locally applied objects are kept, and win a TAP that both name.
   */
  replaceManaged(set: ManagedSet): Promise<HostStatus>;
  /** Opens a TAP that is kept shut, by the name in its `ShutTap`. Says whether there was one. */
  release(name: string): Promise<boolean>;
  /** Compares the switch with the stored objects, repairs it, and gives the result. */
  reconcile(): Promise<HostStatus>;
  /** Reconciles now, and from now on whenever the switch or the state folder changes. */
  follow(): Promise<HostStatus>;
  /** The result of the latest comparison. */
  status(): HostStatus;
  /** Calls the listener whenever `status()` changes. Gives a function that stops it. */
  onChange(listener: (status: HostStatus) => void): () => void;
  /** The object's flows as the switch holds them now, one line each. */
  flows(key: ObjectKey): Promise<string[]>;
  /** For every object that has a policy in the switch, a count for each of its rules. */
  ruleCounts(): Promise<(ObjectKey & { rules: RuleCount[] })[]>;
  /** Asks the switch what it does with a connection's first packet. Rejects if there is no TAP. */
  trace(key: ObjectKey, packet: TracePacket): Promise<TraceResult>;
  /** Stops following. The flows stay. */
  close(): Promise<void>;
}
