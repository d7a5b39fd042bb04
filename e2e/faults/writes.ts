import type { Random } from '../differential/random';
import { type Json, range } from '../support/client';
import {
  ADDRESS_GROUPS,
  GROUPS,
  GUESTS,
  INTERFACES,
  nameOf,
  type Policy,
  PORT_GROUPS,
  PORTS,
  type Rule,
  STRANGERS,
} from './policy';

export const HOST = 'compute-1';
const MOST_RULES = 12;

/** The ids of the objects, by their names. A network has the name of its backend. */
export type Ids = Record<string, string>;

export interface Write {
  summary: string;
  request: [method: string, path: string, body?: object];
}

/** Changes the policy, and gives the call that makes the same change. */
type Move = (policy: Policy, random: Random, ids: Ids) => Write;

/** Most change several things in one call, so that half of a write would show. */
const MOVES: Move[] = [
  changeRules,
  changeRules,
  changeRules,
  changePorts,
  changeAddresses,
  changeMemberships,
  changeMemberships,
  toggleSpare,
];

export function drawWrite(before: Policy, random: Random, ids: Ids) {
  const after = structuredClone(before);
  return { ...random.pick(MOVES)(after, random, ids), after };
}

export function interfaceBody(name: string, groups: string[], ids: Ids) {
  const { backend, ip } = INTERFACES[name];
  return {
    name,
    network_id: ids[backend],
    fixed_ips: [{ ip_address: ip }],
    security_groups: groups.map((group) => ids[group]),
    ...(backend === 'ovs' && { 'binding:host_id': HOST }),
  };
}

function changeRules(policy: Policy, random: Random, ids: Ids): Write {
  const names = Object.keys(policy.rules).sort();
  const fresh = random.times(3, () => drawRule(random)).filter((r) => !names.includes(nameOf(r)));
  if (fresh.length === 0 || random.below(MOST_RULES / 2) + MOST_RULES / 2 < names.length) {
    const name = random.pick(names);
    delete policy.rules[name];
    const path = `/v2.0/security-group-rules/${ids[name]}`;
    return { summary: `delete rule ${name}`, request: ['DELETE', path] };
  }
  // A bulk call takes the rules of one group.
  const added = Object.fromEntries(
    fresh
      .map((rule) => ({ ...rule, group: fresh[0].group }))
      .map((rule) => [nameOf(rule), rule] as const)
      .filter(([name]) => !names.includes(name)),
  );
  Object.assign(policy.rules, added);
  const security_group_rules = Object.values(added).map((rule) => ruleBody(rule, ids));
  return {
    summary: `add rules ${Object.keys(added).join(', ')}`,
    request: ['POST', '/v2.0/security-group-rules', { security_group_rules }],
  };
}

function drawRule(random: Random): Rule {
  const min = random.pick(PORTS.slice(0, -1));
  return {
    group: random.pick(GROUPS),
    direction: random.pick(['ingress', 'egress'] as const),
    ports: random.percent(50) ? random.pick(PORT_GROUPS) : `${min}-${min + random.below(2)}`,
    remote: random.pick(['anywhere', STRANGERS[0], ...GROUPS, ...ADDRESS_GROUPS]),
  };
}

function ruleBody(rule: Rule, ids: Ids) {
  const { group, direction, ports, remote } = rule;
  const [min, max] = ports.split('-').map(Number);
  return {
    description: nameOf(rule),
    security_group_id: ids[group],
    direction,
    protocol: 'udp',
    ...(PORT_GROUPS.includes(ports) ? { port_group_id: ids[ports] } : range([min, max])),
    ...(GROUPS.includes(remote) && { remote_group_id: ids[remote] }),
    ...(ADDRESS_GROUPS.includes(remote) && { remote_address_group_id: ids[remote] }),
    ...(STRANGERS.includes(remote) && { remote_ip_prefix: `${remote}/32` }),
  };
}

function changePorts({ portGroups }: Policy, random: Random, ids: Ids): Write {
  const name = random.pick(PORT_GROUPS);
  const { verb, entries } = toggleEntries(portGroups, name, PORTS, random);
  return {
    summary: `${verb} ports ${entries} in ${name}`,
    request: ['PUT', `/v2.0/port-groups/${ids[name]}/${verb}_ports`, { ports: entries.map(range) }],
  };
}

function changeAddresses({ addressGroups }: Policy, random: Random, ids: Ids): Write {
  const name = random.pick(ADDRESS_GROUPS);
  const choices = [...STRANGERS, INTERFACES['ovn-a'].ip, INTERFACES['ovs-a'].ip];
  const { verb, entries } = toggleEntries(addressGroups, name, choices, random);
  const addresses = entries.map((ip) => `${ip}/32`);
  return {
    summary: `${verb} addresses ${entries} in ${name}`,
    request: ['PUT', `/v2.0/address-groups/${ids[name]}/${verb}_addresses`, { addresses }],
  };
}

function toggleEntries<T>(lists: Record<string, T[]>, name: string, all: T[], random: Random) {
  const has = (entry: T) => lists[name].includes(entry);
  const removes = has(random.pick(all));
  const entries = random.some(
    all.filter((entry) => has(entry) === removes),
    2,
  );
  lists[name] = all.filter((entry) => has(entry) !== entries.includes(entry)).sort();
  return { verb: removes ? 'remove' : 'add', entries };
}

function changeMemberships({ interfaces }: Policy, random: Random, ids: Ids): Write {
  const name = random.pick(Object.keys(interfaces).sort());
  const groups = random.some(GROUPS, random.percent(10) ? 0 : 3).sort();
  const isUp = random.percent(90);
  interfaces[name] = { groups, isUp };
  const port = { security_groups: groups.map((group) => ids[group]), admin_state_up: isUp };
  return {
    summary: `put ${name} in [${groups}], ${isUp ? 'up' : 'down'}`,
    request: ['PUT', `/v2.0/ports/${ids[name]}`, { port }],
  };
}

function toggleSpare({ interfaces }: Policy, random: Random, ids: Ids): Write {
  const name = random.pick(Object.keys(INTERFACES).filter((each) => !GUESTS.includes(each)));
  if (name in interfaces) {
    delete interfaces[name];
    return { summary: `delete ${name}`, request: ['DELETE', `/v2.0/ports/${ids[name]}`] };
  }
  const groups = random.some(GROUPS, 2).sort();
  interfaces[name] = { groups, isUp: true };
  return {
    summary: `create ${name} in [${groups}]`,
    request: ['POST', '/v2.0/ports', { port: interfaceBody(name, groups, ids) }],
  };
}

/** Learns the ids of the rules and interfaces in a reply. */
export function noteIds(ids: Ids, body: Json) {
  for (const { description, id } of body.security_group_rules ?? []) ids[description] = id;
  for (const { name, id } of body.ports ?? (body.port ? [body.port] : [])) ids[name] = id;
}

/** The policy as the API lists it. */
export async function readPolicy(get: (path: string) => Promise<Json>, ids: Ids): Promise<Policy> {
  const paths = ['security-group-rules', 'port-groups', 'address-groups', 'ports'];
  const all = Object.assign({}, ...(await Promise.all(paths.map((path) => get(`/v2.0/${path}`)))));
  noteIds(ids, all);
  const named = (id: string | null) => Object.keys(ids).find((name) => ids[name] === id);
  const bare = (prefix: string) => prefix.replace(/\/32$/, '');
  const byName = <T>(objects: Json[], read: (object: Json) => T) =>
    Object.fromEntries(objects.map((object) => [object.name, read(object)]));

  const rules: Rule[] = all.security_group_rules.map((rule: Json) => ({
    group: named(rule.security_group_id),
    direction: rule.direction,
    ports: named(rule.port_group_id) ?? `${rule.port_range_min}-${rule.port_range_max}`,
    remote:
      named(rule.remote_group_id ?? rule.remote_address_group_id) ??
      bare(rule.remote_ip_prefix ?? 'anywhere'),
  }));
  return {
    rules: Object.fromEntries(rules.map((rule) => [nameOf(rule), rule])),
    portGroups: byName(all.port_groups, ({ ports }) =>
      ports.map(({ port_range_min }: Json) => port_range_min).sort(),
    ),
    addressGroups: byName(all.address_groups, ({ addresses }) => addresses.map(bare).sort()),
    interfaces: byName(
      all.ports.filter(({ name }: Json) => name in INTERFACES),
      (port) => ({ groups: port.security_groups.map(named).sort(), isUp: port.admin_state_up }),
    ),
  };
}
