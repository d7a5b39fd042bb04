import type { Endpoint } from '@/lib/policy/explain/endpoint';
import type { Packet } from '@/lib/policy/explain/packet';
import { remotePrefixes } from '@/lib/policy/filter';
import { isPort } from '@/lib/policy/port-set';
import {
  type Address,
  bitsOf,
  type Family,
  lastAddressOf,
  networkOf,
  type Prefix,
  storedPrefix,
} from '@/lib/policy/prefix';
import { icmpOf, portProtocol, SCTP, TCP, UDP } from '@/lib/policy/protocol';
import type { Rule } from '@/lib/policy/rule';
import type { Service } from '@/lib/policy/sets/service-set';

import { ICMP_CODES, ICMP_TYPES, OTHER_PROTOCOLS, PREFIXES } from './policy';
import type { Random } from './random';

/** What OVN passes above the rules, and what only resembles it. */
export const BORDER_CASES: Packet[] = (['ingress', 'egress'] as const).flatMap((direction) => [
  ...['255.255.255.255', '10.0.0.1'].flatMap((address) =>
    [67, 68].map((port) => ({
      direction,
      remote: storedPrefix(address),
      service: { protocol: UDP, port },
    })),
  ),
  ...[direction === 'ingress' ? 'fe80::1' : 'ff02::1:2', 'fd00::1'].flatMap((address) =>
    [546, 547].map((port) => ({
      direction,
      remote: storedPrefix(address),
      service: { protocol: UDP, port },
    })),
  ),
  ...[direction === 'ingress' ? 'fe80::1' : 'ff02::16', 'fd00::1'].flatMap((address) =>
    [130, 132, 133, 134, 135, 136, 137, 143].map((type) => ({
      direction,
      remote: storedPrefix(address),
      service: { protocol: icmpOf(6), type, code: 0 },
    })),
  ),
]);

/** A packet at the very edge of one of the interface's rules, just inside it or just outside. */
export function aimedPacket(random: Random, endpoint: Endpoint): Packet {
  const rule = random.percent(90) ? random.pick(rulesOf(endpoint)) : undefined;
  const family = rule && random.percent(92) ? rule.family : random.pick([4, 6] as const);
  const own = rule ? remotePrefixes(rule.remote, family, endpoint.addresses) : [];
  const isNarrow = own.length > 0 && own[0].length > 0 && random.percent(85);
  return {
    direction:
      rule && random.percent(90) ? rule.direction : random.pick(['ingress', 'egress'] as const),
    remote: edgeOf(
      random,
      isNarrow ? random.pick(own) : storedPrefix(random.pick(PREFIXES[family])),
    ),
    service: aimedService(random, family, rule),
  };
}

export function aimedService(random: Random, family: Family, rule: Rule | undefined): Service {
  const anyProtocol = random.pick([
    TCP,
    TCP,
    UDP,
    SCTP,
    icmpOf(family),
    random.pick(OTHER_PROTOCOLS),
  ]);
  const protocol =
    (rule?.family === family && random.percent(90) ? rule.protocol : null) ?? anyProtocol;
  const selector = rule?.selector;
  if (portProtocol(protocol)) {
    const { min, max } = (selector?.kind === 'ports' && random.pick(selector.ports)) || {
      min: 1,
      max: 65535,
    };
    return {
      protocol,
      port: random.pick(
        [min - 1, min, max, max + 1, min + random.below(max - min + 1)].filter(isPort),
      ),
    };
  }
  if (protocol !== icmpOf(family)) return { protocol };
  const near = (value: number) => (value + random.pick([0, 0, 0, 1, 255])) % 256;
  const aim =
    selector?.kind === 'icmp' ? selector : { type: random.pick(ICMP_TYPES[family]), code: null };
  return { protocol, type: near(aim.type), code: near(aim.code ?? random.pick(ICMP_CODES)) };
}

function edgeOf(random: Random, prefix: Prefix): Address {
  const { family } = prefix;
  const [first, last] = [networkOf(prefix).value, lastAddressOf(prefix).value];
  const edges = [first - 1n, first, first, last, last, last + 1n];
  return {
    family,
    value: random.pick(edges.filter((edge) => edge < 1n << BigInt(bitsOf(family)))),
  };
}

export const rulesOf = (endpoint: Endpoint) => [
  ...(endpoint.operatorRules ?? []),
  ...endpoint.rules,
];
