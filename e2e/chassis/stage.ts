import { expect } from 'vitest';

import { type Lab, startLab, type Wire } from '@/lib/lab';

import { type End, newMark } from '../flows/frames';
import type { Client, Json } from '../support/client';
import { agentOf, BRIDGE, enrolHost, eventually, startAgent } from '../support/hosts';
import { ovnOf, startTestServer } from '../support/server';
import { reaches } from '../support/world';

/** Where a guest runs: on one of the two chassis, or on a plain bridge that the first one's agent guards. */
export type Place = 'lab' | 'hv2' | 'bridge';

/** A guest whose kernel has no address, so that it sends nothing but the test's frames. */
export interface Peer {
  id: string;
  device: string;
  wire: Wire;
  4: End;
  6: End;
}

export type Stage = Awaited<ReturnType<typeof startStage>>;

/** Two chassis. Their agents are enrolled only when asked for. */
export async function startStage(database?: 'embedded') {
  const lab = await startLab({ secondChassis: true });
  // The agent's driver comes first, so it takes each network that is mapped on its host.
  const server = await startTestServer({
    database,
    ovn: ovnOf(lab),
    driverOrder: ['openvswitch', 'ovn'],
  });
  const { admin } = server;
  const member = await admin.addAccount();
  const onOvn = await member.createNetwork('10.0.0.0/16', 'fd00::/64');
  const onBridge = await member.createNetwork('10.1.0.0/16', 'fd01::/64');
  await lab.addBridge(BRIDGE);
  const tokens = new Map<string, string>();
  const agents = new Map<string, Awaited<ReturnType<typeof startAgent>>>();

  return {
    lab,
    server,
    admin,
    member,
    agents,
    onOvn,
    onBridge,
    async startAgent(name: string) {
      const bridges: Record<string, string> = name === 'lab' ? { [BRIDGE]: onBridge.id } : {};
      if (!tokens.has(name)) tokens.set(name, (await enrolHost(admin, name, bridges)).token);
      const options = agents.has(name) ? { stateDir: agents.get(name)!.stateDir } : {};
      const token = tokens.get(name)!;
      agents.set(name, await startAgent(lab.hypervisor(name), server.url, token, options));
      await eventually(async () => expect((await agentOf(admin, name)).state).toBe('live'));
    },
    /** Stops it and deletes its host, as an operator does to do without it. */
    async retireAgent(name: string) {
      await agents.get(name)!.stop();
      await admin.ok('DELETE', `/api/v1/hosts/${name}`);
      agents.delete(name);
      tokens.delete(name);
    },
    async addPeer(place: Place, attributes: object = {}) {
      const placed =
        place === 'bridge'
          ? { network_id: onBridge.id, 'binding:host_id': 'lab' }
          : { network_id: onOvn.id };
      const owned = { project_id: member.projectId, ...placed, ...attributes };
      const port = await admin.create('port', owned);
      const peer = await plugPeer(lab, port, place);
      await reaches('enforced', member, 'interface', port.id);
      return peer;
    },
    async stop() {
      for (const agent of agents.values()) await agent.stop();
      await server.stop();
      await lab.stop();
    },
  };
}

export async function plugPeer(lab: Lab, port: Json, place: Place): Promise<Peer> {
  const { id, mac_address: mac } = port;
  const where = place === 'bridge' ? { bridge: BRIDGE } : { chassis: place };
  const guest = await lab.addGuest({ name: id, interfaceId: id, mac, ...where });
  const [v4, v6] = port.fixed_ips.map(({ ip_address: ip }: Json) => ({ mac, ip }));
  return { id, device: guest.device, wire: await guest.openWire(), 4: v4, 6: v6 };
}

/** A group with Neutron's two egress rules, or with no rule at all. */
export async function addGroup(member: Client, { hasEgress = true } = {}): Promise<string> {
  const group = await member.create('security_group');
  for (const { id } of hasEgress ? [] : group.security_group_rules) {
    await member.delete('security_group_rule', id);
  }
  return group.id;
}

export type Build = (mark: Buffer) => Buffer | Buffer[];

/** Sends each case's frames with a mark of its own, and gives the names of those that arrive. */
export async function delivered(lab: Lab, from: Peer, to: Peer, cases: Record<string, Build>) {
  const marks = Object.keys(cases).map((name) => [name, newMark()] as const);
  const switches = [lab.hypervisor(), lab.hypervisor('hv2')];
  await Promise.all(switches.map((each) => each.appctl('revalidator/purge')));
  await from.wire.send(marks.flatMap(([name, mark]) => cases[name](mark)));
  // A switch forwards in the loop that answers, and a frame may cross from either to the other.
  for (let round = 0; round < 3; round++) {
    await Promise.all(switches.map((each) => each.appctl('version')));
  }
  const arrived: string[] = [];
  for (const [name, mark] of marks) if (await to.wire.count(mark)) arrived.push(name);
  return arrived;
}
