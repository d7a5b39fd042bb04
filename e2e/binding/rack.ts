import { randomUUID } from 'node:crypto';

import { type Client, ingress, type Json, range } from '../support/client';
import { enrolHost } from '../support/hosts';

export const HOST = 'binding:host_id';
export const VIF = 'binding:vif_type';
export const DIRECT = { 'binding:vnic_type': 'direct' };
export const BARE = { port_security_enabled: false, security_groups: [] };

export const unique = (word: string) => `${word}-${randomUUID().slice(0, 8)}`;

export function provider(type: string, physnet?: string, id?: number | string) {
  return {
    'provider:network_type': type,
    'provider:physical_network': physnet,
    'provider:segmentation_id': id,
  };
}

export async function addNetwork(admin: Client, owner: Client, attributes: object) {
  const network = await admin.create('network', { project_id: owner.projectId, ...attributes });
  await owner.create('subnet', { network_id: network.id, cidr: '10.0.0.0/24', ip_version: 4 });
  return network;
}

export async function bindingOf(client: Client, { id }: Json) {
  return (await client.ok('GET', `/api/v1/interfaces/${id}/binding`)).binding;
}

export async function driversOf(client: Client, port: Json) {
  return (await bindingOf(client, port)).levels.map(({ driver }) => driver);
}

export async function machineOf(admin: Client, name: string) {
  return (await admin.ok('GET', '/api/v1/machines')).machines.find((each) => each.name === name);
}

/** Ingress TCP on three entries of a port group from 10.0.0.0/8, and any IPv4 out: it costs 4. */
export async function statelessGroup(owner: Client, portGroupOwner = owner) {
  const ports = [80, 443, [500, 600] as [number, number]].map(range);
  const pg = await portGroupOwner.create('port_group', { ports });
  if (portGroupOwner !== owner) await portGroupOwner.share('port_group', pg.id, owner.projectId);
  const sl = await owner.create('security_group', { stateful: false });
  const ipv6 = sl.security_group_rules.find(({ ethertype }) => ethertype === 'IPv6');
  await owner.delete('security_group_rule', ipv6.id);
  const rule = ingress(sl.id, { port_group_id: pg.id, remote_ip_prefix: '10.0.0.0/8' });
  await owner.create('security_group_rule', rule);
  return { pg, sl };
}

/** Cables a host, by default a new one, to a new switch that carries a new vxlan network. */
export async function addRack(
  admin: Client,
  owner: Client,
  { host = '', physnet = unique('physnet'), budget = 8, bridge = 'br-rack' } = {},
) {
  host ||= (await enrolHost(admin, unique('host'))).name;
  const network = await addNetwork(admin, owner, provider('vxlan'));
  const rack = await enrolHost(admin, unique('rack'), { [bridge]: network.id });
  const switchPath = `/api/v1/hosts/${rack.name}/rack-switch`;
  await admin.ok('PUT', switchPath, { budget });
  const wiring = { sriov_physnets: [physnet], rack_switch: rack.name, rack_physnet: physnet };
  const wire = (changes: object = {}) =>
    admin.call('PUT', `/api/v1/machines/${host}/wiring`, { ...wiring, vepa: true, ...changes });
  await wire();
  const placed = (attributes: object) => ({ network_id: network.id, [HOST]: host, ...attributes });
  return {
    ...rack,
    host,
    physnet,
    network,
    switchPath,
    wire,
    place: (attributes: object) => admin.create('port', placed(attributes)),
    tryPlace: (attributes: object) => admin.tryCreate('port', placed(attributes)),
    entries: async () => (await machineOf(admin, rack.name)).rack_switch.entries as number,
  };
}
