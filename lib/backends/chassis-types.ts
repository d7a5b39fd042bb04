import type { ChassisOrders, ChassisReport } from '@/lib/formats/chassis-protocol';
import type { Subject } from '@/lib/model/subject';

/** One of our interfaces that a chassis holds, or whose TAP its agent sees. */
export interface LocatedPort {
  id: string;
  name: string;
  /** By the southbound database. */
  isBound: boolean;
}

/** What the chassis's agents need to know of OVN. */
export interface OvnPorts {
  /** Ours on each of these chassis, which are given by name with the ports that their agents see. */
  locate(plugged: ReadonlyMap<string, readonly string[]>): Map<string, LocatedPort[]>;
  /** Calls back when `locate` may give something else. */
  onMove(listener: () => void): void;
  /** For each interface whose saved rules the chassis has installed, the `nb_cfg` that covers them. */
  installed(chassis: string, ids: readonly string[]): Map<string, number>;
  /**
   * By port name: the `nb_cfg` from which on a sweep counts. The repair of someone's edit closes
   * connections too, and leaves the port's policy, and so its version, as it was.
   */
  awaitedSweeps(chassis: string): ReadonlyMap<string, number>;
  /** Gives a test for the interfaces whose traffic the subject decides. */
  affectedBy(subject: Subject): (id: string) => boolean;
}

/** A host whose agent last said that it runs on the chassis that the host is named after. */
export interface EnrolledChassis {
  hostId: string;
  isLive: boolean;
  report: ChassisReport;
}

/** The way to an agent that is connected to this server. */
export interface OrderStream {
  /** False if the agent is not reading. */
  offer(message: { type: 'chassis'; orders: ChassisOrders }): boolean;
}

export interface ChassisAgents {
  enrolledChassis(): EnrolledChassis[];
  streamOf(hostId: string): OrderStream | undefined;
}
