import { randomUUID } from 'node:crypto';

import { AGENT_PATHS } from '@/lib/formats/agent-protocol';

import { connectAgent } from '../hosts/scripted-agent';
import type { Json } from '../support/client';
import { enrolHost } from '../support/hosts';
import type { TestServer } from '../support/server';

export type Site = Awaited<ReturnType<typeof addSite>>;

/** A project with a host of its own, whose agent reports what the test says that it saw. */
export async function addSite({ admin, url }: TestServer) {
  const member = await admin.addAccount();
  const network = await member.createNetwork('10.0.0.0/24');
  const host = await enrolHost(admin, `host-${randomUUID()}`, { 'br-vms': network.id });
  const agent = await connectAgent(url, host.token);
  await agent.confirm();
  const ids: string[] = [];
  let sequence = 0;

  async function post(batch: object) {
    const headers = { authorization: `Bearer ${host.token}`, 'content-type': 'application/json' };
    const body = JSON.stringify({ run: 'run', sentAt: Date.now(), ...batch });
    return (await fetch(url + AGENT_PATHS.traffic, { method: 'POST', headers, body })).status;
  }

  return {
    member,
    post,
    stop: () => agent.cutOff(),

    async addGroup(name: string): Promise<string> {
      return (await member.create('security_group', { name })).id;
    },

    async addPort(name: string, security_groups: string[], more: object = {}) {
      const placed = {
        project_id: member.projectId,
        network_id: network.id,
        'binding:host_id': host.name,
      };
      const port = await admin.create('port', { ...placed, name, security_groups, ...more });
      while (!agent.objects.has(port.id)) await agent.news();
      ids.push(port.id);
      return { id: port.id as string, ip: port.fixed_ips[0].ip_address as string };
    },

    versionOf: (id: string) => agent.objects.get(id).version,

    /** Every port was watched from `from`, and this one saw the records. */
    async report(id: string, records: Json[], { from = Date.now(), ...more }: Json = {}) {
      const own = { id, sees: 'all', records: records.map(recordOf), ...more };
      const ports = [
        own,
        ...ids.filter((other) => other !== id).map((other) => ({ id: other, sees: 'all' })),
      ];
      const batch = { sequence: ++sequence, from, to: Date.now(), ports };
      const status = await post(batch);
      if (status !== 204) throw new Error(`The batch got status ${status}.`);
      return batch;
    },
  };
}

/** By default one answered TCP connection inwards, just now. */
function recordOf({ port = 80, at = Date.now(), ...given }: Json) {
  const usual = {
    shape: 'single',
    direction: 'ingress',
    protocol: 6,
    remote: '192.0.2.1',
    connections: 1,
  };
  return {
    ...usual,
    places: [port, port],
    isDropped: false,
    isAnswered: !given.isDropped,
    first: at,
    last: at,
    ...given,
  };
}
