import { mkdtemp } from 'node:fs/promises';
import path from 'node:path';

import { expect, vi } from 'vitest';

import { openHost } from '@/lib/agent';
import { ChassisAgent } from '@/lib/agent/chassis';
import { type LinkOptions, startLink } from '@/lib/agent/link';
import { type Lab, startLab } from '@/lib/lab';

import type { Client, Json } from './client';
import { plugIn } from './packets';
import { startTestServer } from './server';
import { type Host, reaches } from './world';

export type OvsWorld = Awaited<ReturnType<typeof startOvsWorld>>;

export const BRIDGE = 'br-vms';

export const eventually = <T>(check: () => Promise<T> | T) =>
  vi.waitFor(check, { timeout: 30_000, interval: 25 });

/** Adds a host, with these networks on these bridges. */
export async function enrolHost(admin: Client, name: string, bridges: Record<string, string> = {}) {
  const { host, token } = await admin.ok('POST', '/api/v1/hosts', { name });
  for (const [bridge, network_id] of Object.entries(bridges)) {
    await admin.ok('POST', `/api/v1/hosts/${name}/mappings`, { network_id, bridge });
  }
  return { id: host.id as string, name, token: token as string };
}

export async function agentOf(admin: Client, name: string): Promise<Json> {
  return (await admin.ok('GET', `/api/v1/hosts/${name}`)).host.agent;
}

/** Lets a port on a mapped bridge pass with no guard, unless it was there first and does so already. */
export function letPass(admin: Client, host: string, tap: string) {
  return eventually(async () => {
    const { bridges } = (await agentOf(admin, host)).report;
    const taps = bridges.flatMap((bridge: Json) => bridge.taps);
    if (taps.some(({ name, isUnguarded }: Json) => name === tap && isUnguarded)) return;
    await admin.ok('DELETE', `/api/v1/hosts/${host}/shut-taps/${tap}`);
  });
}

/** The real agent in this process, on the switch of a lab or of one of its hypervisors. */
export async function startAgent(
  lab: Pick<Lab, 'dir'>,
  url: string,
  token: string,
  options: Partial<LinkOptions> = {},
) {
  const stateDir = options.stateDir ?? (await mkdtemp(path.join(lab.dir, 'agent-')));
  const host = openHost({ stateDir, runDir: lab.dir });
  await host.follow();
  const said: string[] = [];
  const say = (message: string) => void said.push(message);
  const chassis = await ChassisAgent.start({ stateDir, runDir: lab.dir, say });
  const link = await startLink(host, {
    url,
    stateDir,
    readToken: async () => token,
    chassis,
    say,
    ...options,
  });
  return {
    host,
    stateDir,
    said,
    async stop() {
      await link.close();
      await chassis.close();
      await host.close();
    },
  };
}

/** Like `startWorld`, with no OVN anywhere: the member's network is a bridge that an agent guards. */
export async function startOvsWorld() {
  const [lab, server] = await Promise.all([startLab({ ovn: false }), startTestServer()]);
  const { admin } = server;
  const member = await admin.addAccount();
  const network = await member.createNetwork('10.0.0.0/16', 'fd00::/64');
  await lab.addBridge(BRIDGE);
  const host = await enrolHost(admin, 'compute-1', { [BRIDGE]: network.id });
  const world = {
    lab,
    server,
    member,
    network,
    host,
    agent: await startAgent(lab, server.url, host.token),
    async addHost(attributes: object = {}): Promise<Host> {
      const placed = { network_id: network.id, 'binding:host_id': host.name, ...attributes };
      const port = await admin.create('port', placed);
      const guest = await plugIn(lab, port, BRIDGE);
      await reaches('enforced', admin, 'interface', port.id);
      const [v4, v6] = port.fixed_ips.map(({ ip_address }: Json) => ip_address);
      return { id: port.id, port, guest, v4, v6 };
    },
    async stop() {
      await world.agent.stop();
      await server.stop();
      await lab.stop();
    },
  };
  await eventually(async () =>
    expect(await agentOf(admin, host.name)).toMatchObject({ state: 'live' }),
  );
  return world;
}
