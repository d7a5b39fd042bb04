import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import path from 'node:path';

import { expect, onTestFinished, test, vi } from 'vitest';

import { BridgeTools } from '@/lib/agent/switch/tools';
import { type Lab, startLab } from '@/lib/lab';
import { Framer } from '@/lib/ovsdb/framer';

import { range } from '../support/client';
import { BRIDGE, enrolHost, startAgent } from '../support/hosts';
import { plugIn } from '../support/packets';
import { startPostgres } from '../support/postgres';
import { ovnOf, startTestServer } from '../support/server';
import { addHost, reaches } from '../support/world';

/** Stands before the northbound database, and notes the method of each request. */
async function tapNorthbound(lab: Lab) {
  const methods: string[] = [];
  const file = path.join(lab.dir, 'tap.sock');
  const tap = createServer((client) => {
    const database = connect(lab.northbound.replace('unix:', ''));
    const framer = new Framer();
    client.on('data', (chunk) => methods.push(...framer.push(chunk).map(({ method }) => method)));
    for (const socket of [client, database]) socket.on('error', () => {});
    client.pipe(database).pipe(client);
  });
  await once(tap.listen(file), 'listening');
  onTestFinished(() => void tap.close());
  return { remote: `unix:${file}`, methods };
}

test('a restart with nothing to change sends OVN no transaction, and changes no flow on a host', async () => {
  const [postgres, lab] = await Promise.all([startPostgres(), startLab()]);
  onTestFinished(async () => void (await Promise.all([postgres.stop(), lab.stop()])));
  const { remote, methods } = await tapNorthbound(lab);
  const bundles = vi.spyOn(BridgeTools.prototype, 'bundle');
  onTestFinished(() => bundles.mockRestore());
  const settings = {
    databaseUrl: await postgres.createMigratedDatabase(),
    ovn: { ...ovnOf(lab), northbound: remote },
  };
  let server = await startTestServer(settings);
  onTestFinished(() => server.stop());
  const { admin, url } = server;

  const [onOvn, onHost] = [
    await admin.createNetwork('10.0.0.0/24', 'fd00::/64'),
    await admin.createNetwork('10.1.0.0/24'),
  ];
  await lab.addBridge(BRIDGE);
  const host = await enrolHost(admin, 'compute-1', { [BRIDGE]: onHost.id });
  const agent = await startAgent(lab, url, host.token);
  onTestFinished(() => agent.stop());

  const { id } = await admin.create('security_group');
  const ports = await admin.create('port_group', { ports: [range(443), range([80, 90])] });
  const office = await admin.create('address_group', {
    addresses: ['192.0.2.0/24', '192.0.2.7/32'],
  });
  await admin.addRule(id, { port_group_id: ports.id, remote_address_group_id: office.id });
  await admin.addRule(id, { ...range(22), remote_group_id: id });
  const member = { security_groups: [id] };
  const allowed_address_pairs = [{ ip_address: '10.0.0.200' }];
  await addHost(lab, admin, onOvn.id, { ...member, allowed_address_pairs });
  const placed = { ...member, network_id: onHost.id, 'binding:host_id': host.name };
  const guarded = await admin.create('port', placed);
  await plugIn(lab, guarded, BRIDGE);
  const untilEnforced = async () => {
    await reaches('enforced', server.admin, 'interface', guarded.id);
    await reaches('enforced', server.admin, 'security_group', id);
  };
  await untilEnforced();
  expect(methods).toContain('transact');
  expect(bundles).toHaveBeenCalled();

  const sessionOfAgent = async () =>
    (await server.runtime.enforcement.agents.states()).get(host.id)?.session;
  const oldSession = await sessionOfAgent();
  await server.stop();
  methods.length = 0;
  bundles.mockClear();
  server = await startTestServer({ ...settings, port: Number(new URL(url).port) });
  // The status alone could rest on a report that was made to the old server.
  await expect.poll(async () => (await sessionOfAgent()) ?? oldSession).not.toBe(oldSession);
  await untilEnforced();

  expect(methods).toContain('monitor_cond_since');
  expect(methods).not.toContain('transact');
  expect(bundles).not.toHaveBeenCalled();
});
