import { type Client, type Json, range } from '../support/client';
import type { Random } from './random';

/** They nest, touch and cut through the guests' own addresses, on and off byte boundaries. */
export const PREFIXES = {
  4: [
    '10.0.0.0/8',
    '10.0.0.0/24',
    '10.0.0.8/30',
    '10.0.0.12/30',
    '10.0.0.11/32',
    '10.0.0.8/29',
    '10.0.0.13/27',
    '10.0.8.0/21',
    '128.0.0.0/1',
    '198.51.100.0/23',
    '203.0.113.64/26',
  ],
  6: [
    'fd00::/8',
    'fd00::/64',
    'fd00::8/126',
    'fd00::c/126',
    'fd00::b/128',
    'fd00::8/125',
    'fd00:0:0:8::/61',
    '2000::/3',
    '2001:db8::/33',
    '2001:db8:8000::/65',
    'fe80::/10',
  ],
};

/** Around powers of two, where a range's masks change. */
const PORTS = [
  1, 2, 22, 67, 68, 80, 255, 256, 443, 1023, 1024, 5432, 32767, 32768, 60999, 65534, 65535,
];
export const ICMP_TYPES = {
  4: [0, 3, 8, 8, 11, 255],
  6: [1, 128, 128, 129, 130, 133, 134, 135, 136, 137, 143],
};
export const ICMP_CODES = [0, 0, 1, 255];
export const OTHER_PROTOCOLS = [47, 112, 253];

const FIRST_HOST = 9;

/** What makes each interface unlike the others, given some stateful and some stateless groups. */
function interfaceKinds(stateful: () => string[], stateless: () => string[], mac: string) {
  const pairs = (...addresses: string[]) => addresses.map((ip_address) => ({ ip_address }));
  return [
    { security_groups: stateful() },
    { security_groups: stateful(), allowed_address_pairs: pairs('10.0.8.0/22', 'fd00:0:0:8::/64') },
    // The second pair is too wide to count among its groups' addresses.
    {
      security_groups: stateful(),
      allowed_address_pairs: pairs('203.0.113.64/27', '198.51.100.0/23'),
    },
    { security_groups: stateless() },
    { security_groups: stateless() },
    { security_groups: [], port_security_enabled: false },
    { security_groups: [] },
    { security_groups: stateful(), families: [4] },
    { security_groups: stateful(), families: [6] },
    {
      security_groups: stateful(),
      families: [4],
      allowed_address_pairs: [{ ip_address: 'fd00::77', mac_address: mac }],
    },
    { security_groups: stateful(), families: [] },
    { security_groups: stateful(), admin_state_up: false },
  ];
}

/** Makes a random policy on a network of its own, through the API. Gives its interfaces. */
export async function createPolicy(member: Client, random: Random, pinsOneMac = false) {
  const network = await member.createNetwork('10.0.0.0/16', 'fd00::/64');
  const make = async (name: string, bodies: object[]) => {
    const made: Json[] = [];
    for (const body of bodies) made.push(await member.create(name, body));
    return made;
  };
  const ids = (objects: Json[]) => objects.map(({ id }) => id as string);
  const ranges = (count: number) =>
    [...new Set(random.times(count, () => randomRange(random).join()))].map((text) =>
      range(text.split(',').map(Number) as [number, number]),
    );

  const portGroups = await make(
    'port_group',
    [0, 1, 3, 6].map((count) => ({ ports: ranges(count) })),
  );
  const addressGroups = await make(
    'address_group',
    [0, 2, 4].map((count) => ({ addresses: random.some(Object.values(PREFIXES).flat(), count) })),
  );
  // The last group never gets a member.
  const groups = await make(
    'security_group',
    [true, true, true, false, false, true].map((stateful, index) => ({
      stateful,
      name: `${network.id} ${index}`,
    })),
  );
  const named = {
    portGroups: ids(portGroups),
    addressGroups: ids(addressGroups),
    groups: ids(groups),
  };

  for (const group of groups.slice(0, -1)) {
    for (const { id } of group.security_group_rules) {
      if (random.percent(70)) await member.delete('security_group_rule', id);
    }
    for (const rule of random.times(12, () => randomRule(random, named))) {
      const { status, body } = await member.tryCreate('security_group_rule', {
        ...rule,
        security_group_id: group.id,
      });
      if (status !== 201 && body.NeutronError.type !== 'SecurityGroupRuleExists')
        throw new Error(JSON.stringify({ rule, body }));
    }
  }

  const kinds = interfaceKinds(
    () => random.some(named.groups.slice(0, 3), 2),
    () => random.some(named.groups.slice(3, 5), 2),
    `02:00:00:00:77:${(16 + random.below(240)).toString(16)}`,
  ).filter(
    ({ families, allowed_address_pairs: pairs }: Json) =>
      !pinsOneMac || (families?.length !== 0 && !pairs?.[0].mac_address),
  );
  const common = { network_id: network.id };
  const ports = await make(
    'port',
    kinds.map(({ families = [4, 6], ...kind }, index) => {
      const host = FIRST_HOST + index;
      const addresses = { 4: `10.0.0.${host}`, 6: `fd00::${host.toString(16)}` };
      return {
        ...common,
        ...kind,
        fixed_ips: families.map((family) => ({ ip_address: addresses[family] })),
      };
    }),
  );
  return { network, ports, groups, named };
}

function randomRange(random: Random): [number, number] {
  const start = random.percent(75) ? random.pick(PORTS) : 1 + random.below(65535);
  const end = random.pick([start, Math.min(start + random.below(600), 65535), random.pick(PORTS)]);
  return [Math.min(start, end), Math.max(start, end)];
}

export function randomRule(random: Random, named: Record<string, string[]>) {
  const family = random.pick([4, 6] as const);
  const protocol = random.pick(['tcp', 'tcp', 'udp', 'udp', 'sctp']);
  const type = random.pick(ICMP_TYPES[family]);
  const service = random.pick([
    {},
    { protocol },
    { protocol, ...range(randomRange(random)) },
    { protocol, ...range(randomRange(random)) },
    { protocol, port_group_id: random.pick(named.portGroups) },
    { protocol, port_group_id: random.pick(named.portGroups) },
    { protocol: 'icmp', port_range_min: random.pick([null, type]) },
    { protocol: 'icmp', port_range_min: type, port_range_max: random.pick(ICMP_CODES) },
    { protocol: String(random.pick(OTHER_PROTOCOLS)) },
  ]);
  const remote = random.pick([
    {},
    { remote_ip_prefix: random.pick(PREFIXES[family]) },
    { remote_ip_prefix: random.pick(PREFIXES[family]) },
    { remote_group_id: random.pick(named.groups) },
    { remote_address_group_id: random.pick(named.addressGroups) },
  ]);
  return {
    direction: random.pick(['ingress', 'egress']),
    ethertype: `IPv${family}`,
    ...service,
    ...remote,
  };
}
