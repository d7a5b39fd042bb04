import { TURNED_BIT } from '@/lib/compile/ovn/watch';
import { quoted } from '@/lib/policy/parsed';
import { type Address, parseAddress } from '@/lib/policy/prefix';
import { protocolNumber } from '@/lib/policy/protocol';

/** A tracked connection, as its first packet was. */
export interface Connection {
  /** The same in every dump, for as long as it lasts. */
  key: string;
  protocol: number;
  source: Address;
  destination: Address;
  /** Both are 0 where the datapath tracks the protocol by its addresses alone. */
  ports: readonly [source: number, destination: number];
  icmp?: { id: number; type: number; code: number };
  /** OVN keeps this bit in the mark, or before 22.06 in the label. Both say so here. */
  isBlocked: boolean;
  secondsLeft: number;
  /** The agent has labelled it as tracked the wrong way round: its `source` is the server. */
  isTurned?: true;
}

export const TURNED_LABEL = 1n << BigInt(TURNED_BIT);

const ADDRESSES = String.raw`src=([\da-f.:]+),dst=([\da-f.:]+)`;
const PORTS = String.raw`sport=(\d{1,5}),dport=(\d{1,5})`;
const ICMP_FIELDS = String.raw`id=(\d{1,5}),type=(\d{1,3}),code=(\d{1,3})`;
const ENTRY = new RegExp(
  String.raw`^(\w+),orig=\(${ADDRESSES},(?:${PORTS}|${ICMP_FIELDS})(?:,packets=\d+,bytes=\d+)?\),reply=\([^()]+\)(?:,|$)`,
);

/** The zone of a line of `ovs-appctl dpctl/dump-conntrack`, which leaves out zone 0. */
export function zoneOf(line: string): number {
  return Number(/,zone=(\d+)/.exec(line)?.[1] ?? 0);
}

/** Throws for a line that it cannot read: that may be a connection which must be cut. */
export function readConnection(line: string): Connection {
  const [, name = '', from = '', to = '', sourcePort, port, id, type, code] =
    ENTRY.exec(line) ?? [];
  const [protocol, source, destination] = [
    protocolNumber(name),
    parseAddress(from),
    parseAddress(to),
  ];
  if (protocol === undefined || !source || source.family !== destination?.family) {
    throw new Error(`The connection that ovs-appctl printed cannot be read: ${quoted(line)}.`);
  }
  const labels = BigInt(/,labels=(0x[\da-f]+)/.exec(line)?.[1] ?? 0);
  return {
    key: [zoneOf(line), name, from, to, sourcePort ?? id, port ?? type].join(),
    protocol,
    source,
    destination,
    ports: [Number(sourcePort ?? 0), Number(port ?? 0)],
    ...(id !== undefined && { icmp: { id: Number(id), type: Number(type), code: Number(code) } }),
    secondsLeft: secondsLeftIn(line),
    isBlocked: markIn(line) % 2 === 1 && (labels & 1n) === 1n,
    ...((labels & TURNED_LABEL) !== 0n && { isTurned: true }),
  };
}

export function secondsLeftIn(line: string): number {
  return Number(/,timeout=(\d+)/.exec(line)?.[1] ?? 0);
}

export function markIn(line: string): number {
  return Number(/,mark=(\d+)/.exec(line)?.[1] ?? 0);
}

/** As it would be tracked had its other end spoken first. */
export function reversed(connection: Connection): Connection {
  const { source, destination, ports } = connection;
  return { ...connection, source: destination, destination: source, ports: [ports[1], ports[0]] };
}
