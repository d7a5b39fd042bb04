import { ALL_TRAFFIC } from '@/lib/policy/filter';
import { bitsOf, type Family } from '@/lib/policy/prefix';
import { icmpOf, SCTP, TCP, UDP } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';
import {
  addressPoint,
  type AddressSet,
  addressSet,
  wholeFamily,
} from '@/lib/policy/sets/address-set';
import {
  type Edges,
  edgesOf,
  holdsPoint,
  intervalsOf,
  subtractEdges,
} from '@/lib/policy/sets/edges';
import { ALL_SERVICES, servicePoint, type ServiceSet } from '@/lib/policy/sets/service-set';
import { type TrafficSet, trafficSet } from '@/lib/policy/sets/traffic-set';

/** A numeric field of OVN's. With neither `trafficOf` nor `ownFamily`, a `TrafficSet` does not hold it. */
export interface Field {
  width: number;
  /** OVN tests it only for equality, and rejects a match that does more. */
  isNominal?: true;
  /** The packets that have the field: its prerequisite. */
  scope: TrafficSet;
  trafficOf?(values: Edges<bigint>): TrafficSet;
  /** It is the port's own address. */
  ownFamily?: Family;
}

const FAMILIES: readonly Family[] = [4, 6];
const ETHERTYPES = { 4: 0x800n, 6: 0x86ddn };
const ICMP_TYPES = 256;

export const ARP_ETHERTYPE = 0x806n;
export const OTHER_ETHERTYPES = subtractEdges(
  [0n, 1n << 16n],
  [ETHERTYPES[4], ARP_ETHERTYPE, ETHERTYPES[6]].flatMap((type) => [type, type + 1n]),
);

/** Names that stand for a match. None of them can be negated with a result that we rely on. */
export const PREDICATES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    ip4: 'eth.type == 0x800',
    ip6: 'eth.type == 0x86dd',
    ip: 'ip4 || ip6',
    arp: 'eth.type == 0x806',
    tcp: `ip.proto == ${TCP}`,
    udp: `ip.proto == ${UDP}`,
    sctp: `ip.proto == ${SCTP}`,
    icmp4: 'ip4 && ip.proto == 1',
    icmp6: 'ip6 && ip.proto == 58',
    icmp: 'icmp4 || icmp6',
    // Releases differ on whether it must be multicast.
    igmp: 'ip4 && ip.proto == 2 && eth.mcast',
    'eth.mcast': 'eth.dst == 01:00:00:00:00:00/01:00:00:00:00:00',
    'eth.bcast': 'eth.dst == ff:ff:ff:ff:ff:ff',
    'ip4.mcast': 'ip4.dst == 224.0.0.0/4 && eth.mcast',
    'ip6.mcast': 'ip6.dst == ff00::/8 && eth.mcast',
    nd: 'nd_ns || nd_na',
    nd_rs: 'icmp6.type == 133 && icmp6.code == 0 && ip.ttl == 255',
    nd_ra: 'icmp6.type == 134 && icmp6.code == 0 && ip.ttl == 255',
    nd_ns: 'icmp6.type == 135 && icmp6.code == 0 && ip.ttl == 255',
    nd_na: 'icmp6.type == 136 && icmp6.code == 0 && ip.ttl == 255',
  }),
);

export const FIELDS: Record<Direction, ReadonlyMap<string, Field>> = {
  ingress: fieldsFor('src', 'dst'),
  egress: fieldsFor('dst', 'src'),
};

export function addressesAt(family: Family, values: Edges<bigint>): AddressSet {
  return values.map((value) => addressPoint({ family, value }));
}

function fieldsFor(remote: string, own: string): Map<string, Field> {
  const fields = new Map<string, Field>();
  const add = (name: string, field: Omit<Field, 'scope'>, scope = ALL_TRAFFIC): void =>
    void fields.set(name, { ...field, scope });

  add('eth.type', { width: 16, isNominal: true, trafficOf: ethertypeTraffic });
  add('ip.proto', { width: 8, isNominal: true, trafficOf: protocolTraffic });
  add('ip.ttl', { width: 8, isNominal: true });
  for (const name of ['eth.src', 'eth.dst']) add(name, { width: 48 });

  for (const [name, protocol] of Object.entries({ tcp: TCP, udp: UDP, sctp: SCTP })) {
    const trafficOf = (ports: Edges<bigint>): TrafficSet =>
      among(
        FAMILIES,
        ports.map((port) => servicePoint({ protocol, port: Number(port) })),
      );
    const scope = trafficOf([0n, 1n << 16n]);
    add(`${name}.dst`, { width: 16, trafficOf }, scope);
    add(`${name}.src`, { width: 16 }, scope);
    if (protocol === TCP) add('tcp.flags', { width: 12 }, scope);
  }

  for (const family of FAMILIES) {
    const [width, scope] = [bitsOf(family), among([family], ALL_SERVICES)];
    const trafficOf = (values: Edges<bigint>): TrafficSet =>
      trafficSet({ addresses: addressesAt(family, values), services: ALL_SERVICES });
    add(`ip${family}.${remote}`, { width, trafficOf }, scope);
    add(`ip${family}.${own}`, { width, ownFamily: family }, scope);

    const point = (type: bigint | number, code: bigint | number): number =>
      servicePoint({ protocol: icmpOf(family), type: Number(type), code: Number(code) });
    const ofTypes = (types: Edges<bigint>): TrafficSet =>
      among(
        [family],
        types.map((type) => point(type, 0)),
      );
    const ofCodes = (codes: Edges<bigint>): TrafficSet => {
      const intervals = Array.from({ length: ICMP_TYPES }, (_, type) =>
        intervalsOf(codes).map(([start, end]) => [point(type, start), point(type, end)] as const),
      );
      return among([family], edgesOf(intervals.flat()));
    };
    const icmp = ofTypes([0n, BigInt(ICMP_TYPES)]);
    add(`icmp${family}.type`, { width: 8, isNominal: true, trafficOf: ofTypes }, icmp);
    add(`icmp${family}.code`, { width: 8, isNominal: true, trafficOf: ofCodes }, icmp);
  }
  return fields;
}

function ethertypeTraffic(types: Edges<bigint>): TrafficSet {
  return among(
    FAMILIES.filter((family) => holdsPoint(types, ETHERTYPES[family])),
    ALL_SERVICES,
  );
}

function protocolTraffic(protocols: Edges<bigint>): TrafficSet {
  return among(
    FAMILIES,
    protocols.map((protocol) => servicePoint({ protocol: Number(protocol) })),
  );
}

function among(families: readonly Family[], services: ServiceSet): TrafficSet {
  return trafficSet({ addresses: addressSet(families.map(wholeFamily)), services });
}
