import type { Client } from '../support/client';
import {
  ADDRESS_GROUPS,
  GROUPS,
  GUESTS,
  INTERFACES,
  outsiderAt,
  type Policy,
  PORT_GROUPS,
  type Site,
} from './policy';
import type { Stations } from './prober';
import type { Stage } from './stage';
import { HOST, type Ids, interfaceBody } from './writes';

export const BRIDGE = 'br-vms';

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
  const enrol = async (name: string) => (await admin.ok('POST', '/api/v1/hosts', { name })).token;
  stage.agentTokens = { bridge: await enrol(HOST), chassis: await enrol('hv2') };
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

  async function plug(name: string, interfaceId: string, mac: string, site: Site) {
    const place = site === 'bridge' ? { bridge: BRIDGE } : { chassis: site };
    // With no address, a guest's kernel answers none of the frames.
    const guest = await lab.addGuest({ name, interfaceId, mac, ...place });
    stations[name] = { mac, wire: await guest.openWire() };
  }
  await Promise.all([
    ...(['lab', 'hv2'] as const).map(async (site) => {
      const name = outsiderAt(site);
      const unfiltered = { network_id: ids.ovn, fixed_ips: [], port_security_enabled: false };
      const port = await admin.create('port', { name, ...unfiltered });
      ids[name] = port.id;
      await plug(name, port.id, port.mac_address, site);
    }),
    plug(outsiderAt('bridge'), 'bare', '02:00:00:00:00:01', 'bridge'),
    ...GUESTS.map(async (name, index) => {
      const groups = GROUPS.filter((_, at) => at !== index % GROUPS.length).sort();
      const port = await admin.create('port', interfaceBody(name, groups, ids));
      ids[name] = port.id;
      policy.interfaces[name] = { groups, isUp: true };
      await plug(name, port.id, port.mac_address, INTERFACES[name].site!);
    }),
  ]);
  return { ids, policy, stations };
}
