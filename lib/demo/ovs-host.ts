import path from 'node:path';

import { openHost } from '@/lib/agent';
import { ChassisAgent } from '@/lib/agent/chassis';
import { type Link, startLink } from '@/lib/agent/link';
import { systemActor } from '@/lib/identity/guards';
import { type Lab, startLab } from '@/lib/lab';
import type { Write } from '@/lib/model/context';
import { mapNetwork } from '@/lib/resources/hosts/mappings';
import { createHost, issueHostToken } from '@/lib/resources/hosts/write';
import { updateInstance } from '@/lib/resources/instances/write';
import type { Runtime } from '@/lib/runtime';
import { applyManifests } from '@/lib/transfer/manifests/apply';

import { port, type SampleBuilder } from './sample-builder';

export const DEMO_HOST = 'compute-1';

const BRIDGE = 'br-build';
/** Mapped to nothing, for visitors to try. */
const SPARE_BRIDGE = 'br-spare';

/** A VM that no interface stands for. */
const APPLIANCE = { device: 'tap1a2b3c4d', mac: '52:54:00:ab:cd:ef', address: '10.30.0.50' };
const MANIFEST = `
apiVersion: pivirt.hu/v1
kind: PortSecurity
metadata:
  name: mirror-nic0
spec:
  tap: ${APPLIANCE.device}
  bridge: ${BRIDGE}
  allowedMac: ${APPLIANCE.mac}
  allowedIps: [${APPLIANCE.address}/32]
  dhcpClientOnly: true
  acl:
    ingress:
      - { proto: tcp, ports: [80, 443], from: 10.30.0.0/24 }
      - { proto: tcp, ports: [22, 873], from: 10.30.0.11/32 }
  instance:
    hostname: mirror
    availabilityZone: lab-1a
`;

/** Well formed, and all zeros. */
const SSH_KEY = `ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${'A'.repeat(43)} build-farm`;

export async function sampleHost(write: Write, make: SampleBuilder): Promise<void> {
  const cachePorts = await make.portGroup(
    'build-cache',
    '5000, 9092-9094',
    'The registry and the cache',
  );
  const runners = await make.securityGroup('runners', 'The build machines', [
    { description: 'SSH within the farm', ...port(22), remote_ip_prefix: '10.30.0.0/24' },
  ]);
  const caches = await make.securityGroup('caches', 'Artifacts of earlier builds', [
    { description: 'Builds', port_group_id: cachePorts, remote_group_id: runners },
  ]);
  const network = await make.network('build', 'On a plain Open vSwitch bridge', ['10.30.0.0/24']);

  await createHost(write, { name: DEMO_HOST, description: 'Runs the build farm, without OVN' });
  await mapNetwork(write, DEMO_HOST, { network_id: network, bridge: BRIDGE });
  for (const [hostname, address, group, packages] of [
    ['runner-1', '10.30.0.11', runners, 'git, podman'],
    ['cache-1', '10.30.0.21', caches, 'docker-registry'],
  ] as const) {
    const id = await make.guest(network, hostname, [address], [group], DEMO_HOST);
    await updateInstance(write, id, {
      hostname,
      availability_zone: 'lab-1a',
      ssh_keys: [SSH_KEY],
      user_data: btoa(`#cloud-config\npackages: [${packages}]\n`),
    });
  }
  await applyManifests(write, { host: DEMO_HOST, files: [{ name: 'sample', content: MANIFEST }] });
}

/** An Open vSwitch of its own, so that its agent and the chassis's do not see each other's ports. */
export async function startOvsHost(): Promise<Lab> {
  const lab = await startLab({ ovn: false });
  for (const bridge of [BRIDGE, SPARE_BRIDGE]) await lab.addBridge(bridge);
  const { device, mac, address } = APPLIANCE;
  const guest = await lab.addGuest({
    ...{ name: 'mirror', interfaceId: 'mirror', bridge: BRIDGE, device, mac },
    addresses: [`${address}/24`],
  });
  await guest.listen({ tcp: [22, 80, 443, 873] });
  return lab;
}

/** The real agent, over HTTP. Only a token's hash is kept, so each start issues a new one. */
export async function startDemoAgent(
  runtime: Runtime,
  lab: Lab,
  url: string,
  name: string,
): Promise<Link | undefined> {
  if (!(await runtime.db.host.count({ where: { name } }))) return undefined;
  const { token } = await runtime.write(systemActor('demo'), (write) =>
    issueHostToken(write, name),
  );
  const stateDir = path.join(lab.dir, 'agent');
  const host = openHost({ stateDir, runDir: lab.dir });
  await host.follow();
  const say = (message: string): void => runtime.log.info(message);
  const chassis = await ChassisAgent.start({ stateDir, runDir: lab.dir, say });
  const link = await startLink(host, { url, stateDir, readToken: async () => token, chassis, say });
  return { close: () => link.close().finally(() => Promise.all([chassis.close(), host.close()])) };
}
