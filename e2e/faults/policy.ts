/** The run's own account of what a policy means. It uses nothing of the product's. */

export type Backend = 'ovn' | 'ovs';

/** Where guests run: the lab's two chassis, and a plain bridge. */
export const SITES = ['lab', 'hv2', 'bridge'] as const;
export type Site = (typeof SITES)[number];

/** Those with a site have a guest, and are probed. The others come and go as members of their groups. */
export const INTERFACES: Record<string, { backend: Backend; ip: string; site?: Site }> = {
  'ovn-a': { backend: 'ovn', ip: '10.1.0.11', site: 'lab' },
  'ovn-b': { backend: 'ovn', ip: '10.1.0.12', site: 'hv2' },
  'ovn-spare': { backend: 'ovn', ip: '10.1.0.13' },
  'ovs-a': { backend: 'ovs', ip: '10.2.0.11', site: 'bridge' },
  'ovs-b': { backend: 'ovs', ip: '10.2.0.12', site: 'bridge' },
  'ovs-spare': { backend: 'ovs', ip: '10.2.0.13' },
};
export const GUESTS = Object.keys(INTERFACES).filter((name) => INTERFACES[name].site);

/** An unfiltered guest plays every peer at each site, so that no probe needs a tunnel to be up. */
export const outsiderAt = (site: Site) => `outsider-${site}`;
/** Those on OVN are interfaces. On the bridge, a bare TAP does. */
export const OUTSIDERS = [outsiderAt('lab'), outsiderAt('hv2')];
export const GROUPS = ['red', 'green', 'blue'];
export const PORT_GROUPS = ['ports-1', 'ports-2'];
export const ADDRESS_GROUPS = ['addresses-1', 'addresses-2'];
export const PORTS = [5001, 5002, 5003, 5004];
export const STRANGERS = ['192.0.2.1', '192.0.2.2'];
/** No write ever opens it. */
export const FORBIDDEN_PORT = 5999;

export type Direction = 'ingress' | 'egress';

/** For UDP over IPv4. */
export interface Rule {
  group: string;
  direction: Direction;
  /** A port group, or a range such as `5001-5002`. */
  ports: string;
  /** A group, an address group, an address, or `anywhere`. */
  remote: string;
}

/** Every list is sorted, so that equal policies compare as equal. */
export interface Policy {
  /** By `nameOf`. */
  rules: Record<string, Rule>;
  portGroups: Record<string, number[]>;
  addressGroups: Record<string, string[]>;
  interfaces: Record<string, { groups: string[]; isUp: boolean }>;
}

export interface Probe {
  guest: string;
  direction: Direction;
  peer: string;
  port: number;
}

export function nameOf({ group, direction, ports, remote }: Rule) {
  return `${group} ${direction} ${ports} ${remote}`;
}

export function portsOf(policy: Policy, { ports }: Rule) {
  const [min, max] = ports.split('-').map(Number);
  return policy.portGroups[ports] ?? PORTS.filter((port) => min <= port && port <= max);
}

export function membersOf(policy: Policy, group: string) {
  return Object.keys(policy.interfaces).filter((name) =>
    policy.interfaces[name].groups.includes(group),
  );
}

export function addressesOf(policy: Policy, remote: string) {
  if (GROUPS.includes(remote)) return membersOf(policy, remote).map((name) => INTERFACES[name].ip);
  return policy.addressGroups[remote] ?? [remote];
}

/** The rules that filter a guest's packets. One that is down has none. */
export function rulesOn(policy: Policy, guest: string) {
  return Object.values(policy.rules).filter(({ group }) => isFilteredBy(policy, guest, group));
}

export function isFilteredBy(policy: Policy, guest: string, group: string) {
  const { groups, isUp } = policy.interfaces[guest];
  return isUp && groups.includes(group);
}

export function admits(policy: Policy, rule: Rule, { guest, direction, peer, port }: Probe) {
  return (
    rule.direction === direction &&
    isFilteredBy(policy, guest, rule.group) &&
    nameOf(rule) in policy.rules &&
    portsOf(policy, rule).includes(port) &&
    (rule.remote === 'anywhere' || addressesOf(policy, rule.remote).includes(peer))
  );
}

/** Each guest with every peer but the guests beside it, whose addresses nobody may borrow there. */
export const PROBES: Probe[] = GUESTS.flatMap((guest) => {
  const others = Object.values(INTERFACES).filter(
    ({ backend, site }) => !site || backend !== INTERFACES[guest].backend,
  );
  const both = (peer: string, port: number) =>
    (['ingress', 'egress'] as const).map((direction) => ({ guest, direction, peer, port }));
  return [
    ...[...STRANGERS, ...others.map(({ ip }) => ip)].flatMap((peer) =>
      PORTS.flatMap((port) => both(peer, port)),
    ),
    ...both(STRANGERS[0], FORBIDDEN_PORT),
  ];
});

export function describeProbe({ guest, direction, peer, port }: Probe) {
  return direction === 'ingress' ? `${peer} -> ${guest}:${port}` : `${guest} -> ${peer}:${port}`;
}
