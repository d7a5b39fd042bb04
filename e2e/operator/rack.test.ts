import { afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';

import { startLab } from '@/lib/lab';

import { addRack, BARE, DIRECT, statelessGroup, VIF } from '../binding/rack';
import { type Client, outcome, range } from '../support/client';
import { letPass, startAgent } from '../support/hosts';
import {
  addPolicy,
  allow,
  deletePolicies,
  deny,
  POLICIES,
  policyBody,
  quarantinePath,
} from '../support/operator-policies';
import { pings, plugIn, portsReached } from '../support/packets';
import { startTestServer, type TestServer } from '../support/server';
import { reaches } from '../support/world';

let server: TestServer;
let admin: Client;

beforeAll(async () => {
  server = await startTestServer();
  ({ admin } = server);
  return () => server.stop();
});

afterEach(() => deletePolicies(admin));

const tcp = (port: number) => ({ protocol: 'tcp', ...range(port) });
const at = (last: number) => ({ fixed_ips: [{ ip_address: `10.0.0.${last}` }] });

async function addSite(budget: number) {
  const member = await admin.addAccount();
  return {
    member,
    rack: await addRack(admin, member, { budget }),
    scope: { project_id: member.projectId },
  };
}

test('a rack switch enforces a policy and a quarantine, with no connection tracking', async () => {
  const { member, rack, scope } = await addSite(100);
  const lab = await startLab({ ovn: false });
  await lab.addBridge('br-rack');
  const agent = await startAgent(lab, server.url, rack.token);
  onTestFinished(async () => {
    await agent.stop();
    await lab.stop();
  });
  const { sl } = await statelessGroup(member);
  const ports = [
    await rack.place({ ...DIRECT, ...at(5), security_groups: [sl.id] }),
    await rack.place({ ...DIRECT, ...at(6), ...BARE }),
  ];
  const guests = await Promise.all(ports.map((port) => plugIn(lab, port, 'br-rack')));
  const addOutsider = async (last: number) => {
    const name = `outsider-${last}`;
    const guest = await lab.addGuest({
      name,
      interfaceId: name,
      mac: `02:00:00:00:00:${last}`,
      addresses: [`10.0.0.${last}/24`],
      bridge: 'br-rack',
    });
    await letPass(admin, rack.name, guest.device);
    return guest;
  };
  const [friend, hostile] = [await addOutsider(50), await addOutsider(51)];
  const reached = async (from: typeof friend) => {
    for (const { id } of ports) await reaches('enforced', member, 'interface', id);
    return Promise.all(
      ['10.0.0.5', '10.0.0.6'].map((address) => portsReached(from, address, [80, 443, 9100])),
    );
  };

  const list = await admin.create('address_group', { addresses: ['10.0.0.51/32'] });
  const policy = await addPolicy(
    admin,
    [deny({ remote_address_group_id: list.id }), deny(tcp(443)), allow(tcp(9100))],
    scope,
  );
  await reaches('enforced', admin, 'operator_policy', policy.id);
  expect(await reached(friend)).toEqual([
    [80, 9100],
    [80, 9100],
  ]);
  expect(await reached(hostile)).toEqual([[], []]);
  expect(await lab.run('ovs-ofctl', '-O', 'OpenFlow14', 'dump-flows', 'br-rack')).not.toMatch(
    /ct\(|ct_/,
  );

  for (const { id } of ports)
    await admin.ok('PUT', quarantinePath(id), { reason: 'Test', allow: '10.0.0.51' });
  expect(await reached(friend)).toEqual([[], []]);
  expect(await reached(hostile)).toEqual([
    [80, 443, 9100],
    [80, 443, 9100],
  ]);
  for (const guest of guests) {
    expect(await pings(hostile, guest.addresses[0])).toBe(true);
    expect([await portsReached(guest, '10.0.0.51', [80]), await pings(guest, '10.0.0.51')]).toEqual(
      [[], false],
    );
  }
});

test("operator rules count against a rack switch's budget", async () => {
  const { member, rack, scope } = await addSite(7);
  const { sl } = await statelessGroup(member);
  const port = await rack.place({ ...DIRECT, security_groups: [sl.id] });
  const list = await admin.create('address_group', { addresses: ['192.0.2.1/32', '192.0.2.3/32'] });
  await addPolicy(admin, [deny({ remote_address_group_id: list.id })], scope);
  expect(await rack.entries()).toBe(6);

  const tooMuch = await Promise.all([
    admin.call('POST', POLICIES, policyBody([deny(tcp(22)), deny(tcp(23))])),
    admin.call('PUT', `/v2.0/address-groups/${list.id}/add_addresses`, {
      addresses: ['192.0.2.5/32', '192.0.2.7/32'],
    }),
    admin.call('PUT', quarantinePath(port.id), {
      reason: 'Test',
      allow: Array.from({ length: 8 }, (_, at) => `192.0.2.${at}`),
    }),
  ]);
  expect(tooMuch.map(outcome)).toEqual(Array(3).fill('409 NotEnforceable'));
  expect(tooMuch[0].body.NeutronError.message).toContain(
    'would need 8 entries, operator rules included, and its budget is 7',
  );
  expect((await rack.place({ ...DIRECT, ...BARE }))[VIF]).toBe('binding_failed');

  await admin.ok('PUT', quarantinePath(port.id), { reason: 'Test', allow: '192.0.2.1' });
  expect(await rack.entries()).toBe(6);
  await deletePolicies(admin);
  expect(await rack.entries()).toBe(4);
});

test('an interface that nothing filters blocks no policy, and no other joins it', async () => {
  const { member, rack, scope } = await addSite(100);
  await rack.wire({ vepa: false });
  const port = await rack.place({ ...DIRECT, ...BARE });
  const policy = await addPolicy(admin, [deny(tcp(22))], scope);
  const { state, reason } = await admin.status('operator_policy', policy.id);
  expect([state, reason]).toEqual([
    expect.not.stringMatching(/enforced/),
    expect.stringContaining('Nothing can filter one interface'),
  ]);
  await member.update('port', port.id, { name: 'renamed' });
  expect((await admin.show('port', port.id))[VIF]).toBe('hw_veb');
  expect(await rack.entries()).toBe(0);

  expect((await rack.place({ ...DIRECT, ...BARE }))[VIF]).toBe('binding_failed');
  const refused = await admin.call('PUT', quarantinePath(port.id), { reason: 'Test' });
  expect(outcome(refused)).toBe('409 NotEnforceable');
  expect(refused.body.NeutronError.message).toContain(
    'two functions of one NIC can talk without passing it',
  );

  expect((await rack.wire({ vepa: true })).status).toBe(200);
  expect(await rack.entries()).toBe(1);
  expect((await admin.status('operator_policy', policy.id)).reason).not.toContain(
    'Nothing can filter',
  );
  expect(outcome(await rack.wire({ vepa: false }))).toBe('409 NotEnforceable');
});
