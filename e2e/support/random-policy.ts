import fc from 'fast-check';

import type { Filter } from '@/lib/policy/filter';
import { portSet } from '@/lib/policy/port-set';
import {
  type Address,
  bitsOf,
  containsAddress,
  type Family,
  lastAddressOf,
  storedPrefix,
} from '@/lib/policy/prefix';
import type { Action, Direction, Remote, Rule, Selector } from '@/lib/policy/rule';

/** Few values, close together, so that random rules overlap, touch and nest. */
const PREFIXES = [
  '0.0.0.0/1',
  '0.0.0.0/32',
  '10.0.0.0/8',
  '10.0.0.0/24',
  '10.0.0.0/25',
  '10.0.0.128/25',
  '10.0.0.5/32',
  '10.0.1.0/24',
  '203.0.113.0/24',
  '255.255.255.255/32',
  '::/1',
  '::/96',
  '::a00:5/128',
  '2001:db8::/32',
  'fd00::/8',
  'fd00::5/128',
  'ffff::/16',
].map(storedPrefix);
const PORTS = [1, 2, 22, 79, 80, 81, 443, 65534, 65535];
const ICMP_VALUES = [0, 1, 8, 255];
const GROUPS = ['web', 'db', 'offices'];

export interface Packet {
  remote: Address;
  protocol: number;
  port: number;
  type: number;
  code: number;
}

/** The first and last address of every prefix, and their neighbours outside it. */
export const EDGE_ADDRESSES: Address[] = PREFIXES.flatMap((prefix) => {
  const { family, value } = prefix;
  const last = lastAddressOf(prefix).value;
  return [value - 1n, value, last, last + 1n]
    .filter((edge) => edge >= 0n && edge < 1n << BigInt(bitsOf(family)))
    .map((edge) => ({ family, value: edge }));
});

const port = fc.constantFrom(...PORTS);
const icmpValue = fc.constantFrom(...ICMP_VALUES);
const range = fc.tuple(port, port).map(([a, b]) => ({ min: Math.min(a, b), max: Math.max(a, b) }));

function service(family: Family): fc.Arbitrary<{ protocol: number | null; selector: Selector }> {
  const icmp = family === 4 ? 1 : 58;
  return fc.oneof(
    fc.record({
      protocol: fc.constantFrom(null, 0, 6, 17, 112, 255, icmp),
      selector: fc.constant({ kind: 'all' as const }),
    }),
    fc.record({
      protocol: fc.constantFrom(6, 6, 17, 132),
      selector: fc
        .array(range, { maxLength: 3 })
        .map((ranges) => ({ kind: 'ports' as const, ports: portSet(ranges), portGroupId: 'list' })),
    }),
    fc.record({
      protocol: fc.constant(icmp),
      selector: fc.record({
        kind: fc.constant('icmp' as const),
        type: icmpValue,
        code: fc.option(icmpValue),
      }),
    }),
  );
}

function remote(family: Family): fc.Arbitrary<Remote> {
  const prefixes = PREFIXES.filter((prefix) => prefix.family === family);
  return fc.oneof(
    fc.constantFrom<Remote>(
      { kind: 'anywhere' },
      { kind: 'group', id: 'web' },
      { kind: 'group', id: 'db' },
      { kind: 'address-group', id: 'offices' },
    ),
    fc.constantFrom(...prefixes).map((prefix): Remote => ({ kind: 'prefix', prefix })),
  );
}

const meaning = fc.constantFrom<Family>(4, 6).chain((family) =>
  fc.record({
    family: fc.constant(family),
    direction: fc.constantFrom<Direction>('ingress', 'ingress', 'ingress', 'egress'),
    service: service(family),
    remote: remote(family),
    inBothFamilies: fc.boolean(),
  }),
);

export const anyFilter: fc.Arbitrary<Filter> = fc
  .record({
    meanings: fc.array(meaning, { maxLength: 10 }),
    members: fc.tuple(...GROUPS.map(() => fc.subarray(PREFIXES, { maxLength: 4 }))),
  })
  .map(({ meanings, members }) => ({
    portSecurity: true,
    addresses: new Map(GROUPS.map((id, index) => [id, members[index] ?? []])),
    rules: meanings
      .flatMap(({ service, inBothFamilies, ...rest }) => {
        const rule = { ...service, ...rest };
        const isIcmp = rule.protocol === 1 || rule.protocol === 58;
        if (!inBothFamilies || isIcmp || rule.remote.kind === 'prefix') return [rule];
        return ([4, 6] as const).map((family) => ({ ...rule, family }));
      })
      .map((rule, index) => ({ ...rule, id: `rule-${index}`, groupId: 'web' })),
  }));

/** With operator rules above the security groups, and sometimes without port security. */
export const anyOrderedFilter: fc.Arbitrary<Filter> = fc
  .record({
    filter: anyFilter,
    above: anyFilter,
    actions: fc.array(fc.constantFrom<Action>('allow', 'deny', 'pass'), {
      minLength: 20,
      maxLength: 20,
    }),
    portSecurity: fc.constantFrom(true, true, true, false),
  })
  .map(({ filter, above, actions, portSecurity }) => ({
    ...filter,
    portSecurity,
    operatorRules: above.rules.map((rule, index) => ({
      ...rule,
      id: `operator-${index}`,
      action: actions[index] ?? 'deny',
    })),
  }));

export const anyPacket: fc.Arbitrary<Packet> = fc.record({
  remote: fc.constantFrom(...EDGE_ADDRESSES),
  protocol: fc.constantFrom(0, 1, 6, 6, 7, 17, 58, 112, 132, 255),
  port: fc.constantFrom(...PORTS, 3, 21, 23, 444),
  type: fc.constantFrom(...ICMP_VALUES, 9),
  code: fc.constantFrom(...ICMP_VALUES, 2),
});

export function remoteHolds(remote: Remote, filter: Filter, address: Address): boolean {
  if (remote.kind === 'anywhere') return true;
  const prefixes = remote.kind === 'prefix' ? [remote.prefix] : filter.addresses.get(remote.id);
  return (prefixes ?? []).some((prefix) => containsAddress(prefix, address));
}

/** The oracle: tries one packet against each rule in turn, with none of the set algebra. */
export function rulesAdmitting(filter: Filter, direction: Direction, packet: Packet): Rule[] {
  return filter.rules.filter((rule) => {
    const { selector } = rule;
    if (rule.direction !== direction || rule.family !== packet.remote.family) return false;
    if (!remoteHolds(rule.remote, filter, packet.remote)) return false;
    if (rule.protocol !== null && rule.protocol !== packet.protocol) return false;
    if (selector.kind === 'ports') {
      return selector.ports.some(({ min, max }) => min <= packet.port && packet.port <= max);
    }
    if (selector.kind === 'all') return true;
    return selector.type === packet.type && (selector.code ?? packet.code) === packet.code;
  });
}

/** The oracle for ordered rules. `first` is the first operator rule that matches, and `rules` are those that decide. */
export function judgePacket(filter: Filter, direction: Direction, packet: Packet) {
  const first = filter.operatorRules?.find(
    (rule) => rulesAdmitting({ ...filter, rules: [rule] }, direction, packet).length > 0,
  );
  if (first?.action === 'allow') return { first, passes: true, rules: [first] };
  if (first?.action === 'deny') return { first, passes: false, rules: [first] };
  if (!filter.portSecurity) return { first, passes: true, rules: [] };
  const rules = rulesAdmitting(filter, direction, packet);
  return { first, passes: rules.length > 0, rules };
}

export function serviceOf({ protocol, port, type, code }: Packet) {
  return protocol === 1 || protocol === 58 ? { protocol, type, code } : { protocol, port };
}
