// Real packets on two chassis: block lists beside stateless groups, multicast, and a policy that changes its scope.
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';

import { type Client, range } from '../support/client';
import { addPolicy, allow, changePolicy, deletePolicies, deny } from '../support/operator-policies';
import { portsReached } from '../support/packets';
import { type Host, reaches, startWorld, type World } from '../support/world';

const tcp = (port: number) => ({ protocol: 'tcp', ...range(port) });
const from = ({ v4 }: Host) => ({ remote_ip_prefix: `${v4}/32` });
const OUT = { direction: 'egress' };

let world: World;
let admin: Client, member: Client;
/** Neither has port security. */
let near: Host, far: Host;

async function apply(rules: object[], attributes?: object) {
  const policy = await addPolicy(admin, rules, attributes);
  await reaches('enforced', admin, 'network', world.network.id);
  return policy;
}

const reached = (client: Host, server: Host) => portsReached(client.guest, server.v4, [22, 9100]);

const echoReply = ({ v4 }: Host, text: string) =>
  `import socket; socket.socket(socket.AF_INET, socket.SOCK_RAW, 1).sendto(bytes(8) + b"${text}", ("${v4}", 0))`;

beforeAll(async () => {
  world = await startWorld({}, { secondChassis: true });
  ({ member } = world);
  admin = world.server.admin;
  near = await world.addHost({ port_security_enabled: false });
  far = await world.addHost({ port_security_enabled: false }, 'hv2');
});
afterEach(() => deletePolicies(admin));
afterAll(() => world?.stop());

test('a block list takes from the replies of a stateless interface only those that it forbids', async () => {
  const group = await member.create('security_group', { name: 'stateless', stateful: false });
  for (const { id } of group.security_group_rules) await member.delete('security_group_rule', id);
  await member.addRule(group.id, range(9100));
  const server = await world.addHost({ security_groups: [group.id] });
  // Conntrack would drop a reply that nobody asked for at the far end.
  const open = await member.create('security_group', { stateful: false });
  await member.addRule(open.id, { protocol: null });
  const foe = await world.addHost({ security_groups: [open.id] });
  const friend = await world.addHost({ security_groups: [open.id] });
  const others = Array.from({ length: 1100 }, (_, n) => `198.18.${n >> 7}.${2 * (n % 128)}/32`);
  const list = await admin.create('address_group', { addresses: [`${foe.v4}/32`, ...others] });
  const listed = { remote_address_group_id: list.id };

  const scope = { security_group: 'stateless' };
  await apply(
    [allow(tcp(9100)), deny({ ...OUT, ...from(friend) }), deny({ ...OUT, ...listed })],
    scope,
  );
  expect([await reached(foe, server), await reached(friend, server)]).toEqual([[9100], [9100]]);

  // The guest answers nobody who did not ask, so it sends the replies by hand.
  const wires = await Promise.all([foe, friend].map(({ guest }) => guest.openWire()));
  onTestFinished(async () => void (await Promise.all(wires.map((wire) => wire.close()))));
  const repliesArrive = async (text: string) => {
    for (const peer of [foe, friend])
      await server.guest.run('python3', '-c', echoReply(peer, text));
    await expect.poll(() => wires[1].count(Buffer.from(text))).toBeGreaterThan(0);
    return (await wires[0].count(Buffer.from(text))) > 0;
  };
  // The first has all of the list's entries, and the second only one.
  for (const remote_ip_prefix of [null, '10.0.0.0/16']) {
    await deletePolicies(admin);
    await apply([allow({ protocol: 'icmp', remote_ip_prefix })], scope);
    expect(await repliesArrive(`allowed ${remote_ip_prefix}`)).toBe(true);
    await apply([deny(listed)], { ...scope, priority: 1 });
    expect(await repliesArrive(`listed ${remote_ip_prefix}`)).toBe(false);
  }
});

test.each([
  ['IPv4', 'AF_INET', '"255.255.255.255", PORT'],
  ['IPv6', 'AF_INET6', '"ff02::1", PORT, 0, socket.if_nametoindex("eth0")'],
])('a deny holds for %s packets that are flooded', async (ethertype, family, destination) => {
  const udp = (port: number) => ({ ethertype, protocol: 'udp', ...range(port) });
  await apply([deny(udp(5001)), deny({ ...udp(5002), ...OUT })]);
  const wire = await far.guest.openWire();
  onTestFinished(() => wire.close());
  const script = `
import socket
sender = socket.socket(socket.${family}, socket.SOCK_DGRAM)
sender.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
sender.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"eth0")
for PORT in (5001, 5002, 5003):
    sender.sendto(b"flooded %d" % PORT, (${destination}))
`;
  await near.guest.run('python3', '-c', script);
  const arrived = (port: number) => wire.count(Buffer.from(`flooded ${port}`));
  await expect.poll(() => arrived(5003)).toBe(1);
  expect([await arrived(5001), await arrived(5002)]).toEqual([0, 0]);
});

test('a policy is not enforced while a chassis holds it for an interface that it has let go', async () => {
  const policy = await apply([allow(tcp(22))]);
  const { projectId } = await admin.addAccount();
  await world.lab.hypervisor('hv2').pauseDaemon('controller');
  try {
    await changePolicy(admin, policy, { project_id: projectId });
    await expect
      .poll(() => admin.status('operator_policy', policy.id))
      .toMatchObject({ state: 'applied', lagging: ['hv2'] });
  } finally {
    await world.lab.hypervisor('hv2').resumeDaemon('controller');
  }
  await expect
    .poll(() => admin.status('operator_policy', policy.id))
    .toMatchObject({ lagging: [] });
});
