import { expect, vi } from 'vitest';

import { type Guest, type Lab, type LabOptions, startLab } from '@/lib/lab';

import type { Client, Json } from './client';
import { plugIn } from './packets';
import { ovnOf, startTestServer } from './server';

export type World = Awaited<ReturnType<typeof startWorld>>;

/** A lab, a server that drives it, and a member with a dual-stack network. */
export async function startWorld(
  options: Parameters<typeof startTestServer>[0] = {},
  labOptions: LabOptions = {},
) {
  const lab = await startLab(labOptions);
  const server = await startTestServer({ ovn: ovnOf(lab), ...options });
  const member = await server.admin.addAccount();
  const network = await member.createNetwork('10.0.0.0/16', 'fd00::/64');
  return {
    lab,
    server,
    member,
    network,
    addHost: (attributes: object = {}, chassis?: string) =>
      addHost(lab, member, network.id, attributes, chassis),
    async stop() {
      await server.stop();
      await lab.stop();
    },
  };
}

export interface Host {
  id: string;
  port: Json;
  guest: Guest;
  v4: string;
  v6: string;
}

export async function addHost(
  lab: Lab,
  owner: Client,
  network_id: string,
  attributes: object = {},
  chassis?: string,
) {
  const port = await owner.create('port', { network_id, ...attributes });
  const guest = await plugIn(lab, port, undefined, chassis);
  await reaches('enforced', owner, 'interface', port.id);
  const [v4, v6] = port.fixed_ips.map(({ ip_address }: Json) => ip_address);
  return { id: port.id, port, guest, v4, v6 } as Host;
}

export async function reaches(state: string, client: Client, kind: string, id: string) {
  const check = async () => {
    const status = await client.status(kind, id);
    expect(status, status?.reason).toMatchObject({ state });
  };
  await vi.waitFor(check, { timeout: 30_000, interval: 25 });
}

/** Waits for an interface that may be in monitor mode. */
export async function isInForce(client: Client, id: string) {
  const check = async () => {
    const { state, reason, confirmed } = await client.status('interface', id);
    expect(state === 'enforced' || (state === 'monitoring' && confirmed.length > 0), reason).toBe(
      true,
    );
  };
  await vi.waitFor(check, { timeout: 30_000, interval: 25 });
}

/** The matches of the ACLs that a rule has in the northbound database. */
export async function aclsOf(lab: Lab, ruleId: string) {
  const listed = await lab.nbctl('--format=json', '--columns=match,external_ids', 'list', 'ACL');
  const rows: [string, unknown][] = JSON.parse(listed).data;
  return rows.flatMap(([match, labels]) => (JSON.stringify(labels).includes(ruleId) ? match : []));
}
