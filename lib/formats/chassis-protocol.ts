import { z } from 'zod';

import type { AddressSet } from '@/lib/policy/sets/address-set';
import { combineEdges } from '@/lib/policy/sets/edges';
import { blocksOf, type TrafficSet, trafficSet, unionTraffic } from '@/lib/policy/sets/traffic-set';

import { watchOrder } from './traffic-protocol';

const short = z.string().max(300);
const sentence = z.string().max(2000);
const generation = z.int().nonnegative();

/** An `AddressSet`. Its edges are decimal text, since they pass 64 bits. */
const edges = z.array(z.string().regex(/^\d{1,40}$/));

/** A `TrafficSet` as its blocks. */
const traffic = z.array(z.object({ addresses: edges, services: z.array(z.int()) }));

/** The connections that an interface may have, by the direction of their first packet. */
const admitted = z.object({ ingress: traffic, egress: traffic });

const operatorRule = z.object({
  action: z.enum(['allow', 'deny', 'pass']),
  direction: z.enum(['ingress', 'egress']),
  /** Or a key of `lists`. */
  addresses: z.union([short, edges]),
  services: z.array(z.int()),
});

/** With `isChange`, the edges are those that the list has gained or lost since the stream's previous orders. */
const addressList = z.object({ isChange: z.boolean(), edges });

/** One of our interfaces on an OVN chassis. */
const chassisPort = z.object({
  /** Its logical port's name, which is its TAP's `iface-id`. */
  name: short,
  /** A digest of the next five and the lists that they name, which the agent quotes when it confirms. */
  version: short,
  /** Whether its router advertisements and redirects are dropped. */
  isGuarded: z.boolean(),
  /** Its fixed addresses and address pairs, which tell a connection's direction. */
  addresses: z.array(short),
  /** A key of `policies`, or null if no connection is to be judged by its groups. */
  policy: short.nullable(),
  /** Keys of the orders' `operatorPolicies`, in the order in which they are tried. */
  operatorPolicies: z.array(short).optional(),
  /** With its interface's id, and whether OVN tells of all that it drops there. */
  watch: watchOrder.extend({ id: short, showsDrops: z.boolean() }).optional(),
  /**
   * Null until ovn-controller has installed this version. Each new ticket asks for a look at the
   * port's connections, since the rules may have been wider in between.
   */
  ticket: short.nullable(),
  /** The `nb_cfg` that covers its rows, if that is installed. It moves when drift is repaired, too. */
  sequence: z.int().nullable(),
});

/** All that the server wants of a chassis's agent. */
export const chassisOrders = z.object({
  generation,
  ports: z.array(chassisPort),
  /** The ports that the agent reported and that are not ours. */
  foreign: z.array(short),
  /** By digest. Leaves out those that the stream's previous orders named. */
  policies: z.record(short, admitted),
  /** Likewise. A quarantine is one too. */
  operatorPolicies: z.record(short, z.array(operatorRule)).optional(),
  /** The groups that operator rules name as remotes. Leaves out those that are as in the previous orders. */
  lists: z.record(short, addressList).optional(),
});

const portReport = z.object({
  version: short,
  /** The `sequence` of the orders under which its connections were last looked at. */
  sequence: z.number().optional(),
  /** Why its forbidden connections could not all be cut. */
  failure: sentence.optional(),
});

/** Only an agent on an OVN chassis sends this. */
export const chassisReport = z.object({
  /** The chassis's `system-id`. */
  name: short,
  hostname: short,
  /** Its integration bridge. */
  bridge: short,
  /** Why the agent cannot guard or cut, as when the switch is down. */
  problem: sentence.optional(),
  /** It has worked this stream's first orders, so the ACLs that stood in for it may go. */
  hasCaughtUp: z.boolean(),
  /** It watches traffic, so OVN should tell it of drops. */
  isWatching: z.boolean().optional(),
  /** An agent of an earlier release does not, and would confirm what it has not cut. */
  knowsOperatorRules: z.boolean().optional(),
  /** That of the orders which `done` answers. */
  generation,
  /** The `iface-id` of every TAP on the integration bridge. */
  plugged: z.array(short),
  /** By name: the ports whose guard is in place, and whose ticket has been worked. */
  done: z.record(short, portReport),
});

export type Admitted = z.infer<typeof admitted>;
export type SentOperatorRule = z.infer<typeof operatorRule>;
export type SentList = z.infer<typeof addressList>;
export type ChassisPort = z.infer<typeof chassisPort>;
export type ChassisOrders = z.infer<typeof chassisOrders>;
export type PortReport = z.infer<typeof portReport>;
export type ChassisReport = z.infer<typeof chassisReport>;

/** A host serves the chassis that it runs on only if it is named after it. */
export function isNamedAfter(hostName: string, chassis: ChassisReport): boolean {
  return hostName === chassis.hostname || hostName === chassis.name;
}

export function writeTraffic(set: TrafficSet): z.infer<typeof traffic> {
  return blocksOf(set).map((block) => ({
    addresses: block.addresses.map(String),
    services: [...block.services],
  }));
}

export function readTraffic(blocks: z.infer<typeof traffic>): TrafficSet {
  return unionTraffic(
    blocks.map(({ addresses, services }) =>
      trafficSet({ addresses: addresses.map(BigInt), services }),
    ),
  );
}

export function writeList(list: AddressSet, previous?: AddressSet): SentList {
  return { isChange: previous !== undefined, edges: flipped(list, previous).map(String) };
}

export function readList({ isChange, edges }: SentList, previous?: AddressSet): AddressSet {
  if (isChange && !previous) throw new Error('The server changed a list that it had not sent.');
  return flipped(edges.map(BigInt), isChange ? previous : undefined);
}

/** The addresses in just one of the two. Doing it twice gives the first back. */
function flipped(set: AddressSet, other: AddressSet | undefined): AddressSet {
  return other ? combineEdges(set, other, (a, b) => a !== b) : set;
}
