import { type Lab, startLab } from '@/lib/lab';
import type { Write } from '@/lib/model/context';
import { HOST_FIELD, VNIC_FIELD } from '@/lib/model/schemas/interfaces';
import { PROVIDER } from '@/lib/model/schemas/networks';
import { setRackSwitch } from '@/lib/resources/binding/rack-switches';
import { setWiring } from '@/lib/resources/binding/wiring';
import { mapNetwork } from '@/lib/resources/hosts/mappings';
import { createHost } from '@/lib/resources/hosts/write';
import { createInterface } from '@/lib/resources/interfaces/write';
import { updateSecurityGroup } from '@/lib/resources/security-groups/write';

import { DEMO_HOST } from './ovs-host';
import { port, type SampleBuilder } from './sample-builder';

export const DEMO_SWITCH = 'rack-1';
export const RACK_BRIDGE = 'br-rack';

const FABRIC = '10.40.0.0/24';
const PHYSNET = 'fabric';

/** An Open vSwitch of its own, so that its agent and the host's do not see each other's ports. */
export async function startRack(): Promise<Lab> {
  const rack = await startLab({ ovn: false });
  await rack.addBridge(RACK_BRIDGE);
  return rack;
}

/** Two SR-IOV guests: the rack switch can filter one, and nothing can filter the other. */
export async function sampleRack(write: Write, make: SampleBuilder): Promise<void> {
  const remote_ip_prefix = FABRIC;
  const ports = await make.portGroup(
    'block-storage',
    '3260, 4420, 8009',
    'iSCSI and NVMe over TCP',
  );
  const targets = await make.securityGroup('storage-targets', 'Stateless, for the rack switch', [
    { description: 'Volumes', port_group_id: ports, remote_ip_prefix },
  ]);
  await updateSecurityGroup(write, { id: targets }, { stateful: false });
  const gateways = await make.securityGroup('storage-gateways', 'Export volumes as objects', [
    { description: 'The object API', ...port(7480), remote_ip_prefix },
  ]);
  const network_id = await make.network('storage', 'For SR-IOV NICs in the rack', [FABRIC], {
    [PROVIDER.type]: 'vxlan',
    [PROVIDER.id]: 4040,
  });

  await createHost(write, { name: DEMO_SWITCH, description: 'The top-of-rack switch' });
  await setRackSwitch(write, DEMO_SWITCH, { budget: 8 });
  await mapNetwork(write, DEMO_SWITCH, { network_id, bridge: RACK_BRIDGE });
  const cable = { rack_switch: DEMO_SWITCH, rack_physnet: PHYSNET, vepa: true };
  await setWiring(write, DEMO_HOST, { sriov_physnets: [PHYSNET], ...cable });

  const direct = { network_id, [HOST_FIELD]: DEMO_HOST, [VNIC_FIELD]: 'direct' };
  for (const [name, ip_address, group] of [
    ['storage-target-1', '10.40.0.11', targets],
    ['storage-gateway-1', '10.40.0.21', gateways],
  ]) {
    const own = { name, fixed_ips: [{ ip_address }], security_groups: [group] };
    await createInterface(write, { ...direct, ...own });
  }
}
