import { OVN_BRIDGE } from '@/lib/lab/guest';

import type { Client } from '../support/client';
import { ADDRESS_GROUPS, GROUPS, GUESTS, INTERFACES, type Policy, PORT_GROUPS } from './policy';
import type { Stations } from './prober';
import type { Stage } from './stage';
import { HOST, type Ids, interfaceBody } from './writes';

export const BRIDGE = 'br-vms';
/** The unfiltered interface that plays the peers on OVN. On the bridge, a bare TAP does. */
export const OUTSIDER = 'outsider';

/** Makes the objects that last the whole run, and plugs in their guests. Nothing is allowed yet. */
export async function populate(stage: Stage, admin: Client) {
  const { lab } = stage;
  const ids: Ids = {
    ovn: (await admin.createNetwork('10.1.0.0/24')).id,
    ovs: (await admin.createNetwork('10.2.0.0/24')).id,
  };
  const policy: Policy = { rules: {}, portGroups: {}, addressGroups: {}, interfaces: {} };
  const stations: Stations = {};

  await lab.addBridge(BRIDGE);
  stage.agentToken = (await admin.ok('POST', '/api/v1/hosts', { name: HOST })).token;
  await admin.ok('POST', `/api/v1/hosts/${HOST}/mappings`, { network_id: ids.ovs, bridge: BRIDGE });

  for (const name of GROUPS) ids[name] = (await admin.create('security_group', { name })).id;
  for (const { id } of await admin.list('security_group_rule')) {
    await admin.delete('security_group_rule', id);
  }
  for (const name of PORT_GROUPS) {
    ids[name] = (await admin.create('port_group', { name })).id;
    policy.portGroups[name] = [];
  }
  for (const name of ADDRESS_GROUPS) {
    ids[name] = (await admin.create('address_group', { name })).id;
    policy.addressGroups[name] = [];
  }

  async function plug(name: string, interfaceId: string, mac: string, backend: string) {
    const bridge = backend === 'ovs' ? BRIDGE : OVN_BRIDGE;
    // With no address, a guest's kernel answers none of the frames.
    const guest = await lab.addGuest({ name, interfaceId, mac, bridge });
    stations[name] = { mac, wire: await guest.openWire() };
  }
  const outsider = await admin.create('port', {
    name: OUTSIDER,
    network_id: ids.ovn,
    fixed_ips: [],
    port_security_enabled: false,
  });
  ids[OUTSIDER] = outsider.id;
  await Promise.all([
    plug('ovn', outsider.id, outsider.mac_address, 'ovn'),
    plug('ovs', 'bare', '02:00:00:00:00:01', 'ovs'),
    ...GUESTS.map(async (name, index) => {
      const groups = GROUPS.filter((_, at) => at !== index % GROUPS.length).sort();
      const port = await admin.create('port', interfaceBody(name, groups, ids));
      ids[name] = port.id;
      policy.interfaces[name] = { groups, isUp: true };
      await plug(name, port.id, port.mac_address, INTERFACES[name].backend);
    }),
  ]);
  return { ids, policy, stations };
}
