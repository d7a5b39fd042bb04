import { writeFile } from 'node:fs/promises';
import path from 'node:path';

import { beforeAll, expect, test } from 'vitest';

import { spawnCli } from '../support/cli';
import { outcome, PASSWORD, range } from '../support/client';
import {
  agentOf,
  BRIDGE,
  enrolHost,
  eventually,
  type OvsWorld,
  startAgent,
  startOvsWorld,
} from '../support/hosts';
import { manifestOf } from '../support/manifests';
import { portsReached } from '../support/packets';
import { type Host, reaches } from '../support/world';

let world: OvsWorld;
let [web, client]: Host[] = [];
let groupId: string;

const reached = (address = web.v4) => portsReached(client.guest, address, [22, 80, 443]);
const agent = () => agentOf(world.server.admin, world.host.name);

beforeAll(async () => {
  world = await startOvsWorld();
  groupId = (await world.member.create('security_group')).id;
  await world.member.addRule(groupId, range(80));
  const at = (ip_address: string) => ({ fixed_ips: [{ ip_address }], security_groups: [groupId] });
  [web, client] = await Promise.all(['10.0.9.10', '10.0.9.20'].map((ip) => world.addHost(at(ip))));
  return () => world.stop();
});

test('Explain is checked against ofproto/trace', async () => {
  expect(await reached()).toEqual([80]);
  for (const [port, verdict] of [
    [80, 'allow'],
    [443, 'drop'],
  ]) {
    const question = {
      port_id: web.id,
      direction: 'ingress',
      protocol: 'tcp',
      remote_ip: client.v4,
      port,
    };
    const { checks } = await world.member.ok('POST', '/api/v1/explain', question);
    expect(checks[0].switch).toMatchObject({ verdict, agreement: 'agrees' });
    expect(checks[0].switch.message).toContain('ofproto/trace');
  }
  expect((await world.member.show('port', web.id)).status).toBe('ACTIVE');
});

test("a deleted interface's TAP stays shut until an operator releases it", async () => {
  const { member, server } = world;
  const doomed = await world.addHost({
    fixed_ips: [{ ip_address: '10.0.9.30' }],
    security_groups: [groupId],
  });
  const sends = () => portsReached(doomed.guest, web.v4, [80]);
  expect(await sends()).toEqual([80]);

  await member.delete('port', doomed.id);
  const { device: tap } = doomed.guest;
  await eventually(async () => expect((await agent()).report.shutTaps).toMatchObject([{ tap }]));
  expect(await Promise.all([sends(), reached(doomed.v4)])).toEqual([[], []]);

  const release = `/api/v1/hosts/${world.host.name}/shut-taps/${tap}`;
  expect(outcome(await member.call('DELETE', release))).toBe('403 PolicyNotAuthorized');
  await server.admin.ok('DELETE', release);
  expect((await agent()).report.shutTaps).toEqual([]);
  expect(await sends()).toEqual([80]);
});

test('manifests are applied, shown and deleted by the commands, through the server', async () => {
  const { lab, server, host } = world;
  const run = (...args: string[]) =>
    spawnCli([...args, '--host', host.name], {
      OS_AUTH_URL: server.url,
      OS_USERNAME: 'admin',
      OS_PASSWORD: PASSWORD,
      OS_PROJECT_NAME: 'admin',
    }).exited;
  const file = path.join(lab.dir, 'vm.yaml');
  const good = manifestOf('vm', { acl: { ingress: [{ proto: 'tcp', ports: [22] }] } });
  const guest = { name: 'vm', interfaceId: 'vm', device: 'tap-vm', mac: '52:54:00:ab:cd:ef' };
  await lab.addGuest({ ...guest, bridge: BRIDGE, addresses: ['10.0.9.9/24'] });

  const linux = manifestOf('linux', { bridge: 'virbr0' });
  const taken = manifestOf('taken', { tap: web.guest.device, allowedMac: '52:54:00:00:00:02' });
  await writeFile(file, [good, linux, taken].join('---\n'));
  const refused = await run('apply', '-f', file);
  expect(refused.code).toBe(1);
  expect(refused.output).toContain(`${file}:18: spec.bridge: virbr0 is not an Open vSwitch bridge`);
  expect(refused.output).toContain(`${file}:27: spec.tap: ${web.guest.device} is already pinned`);
  expect(await reached('10.0.9.9')).toEqual([]);

  await writeFile(file, `\uFEFF${good.replaceAll('\n', '\r\n')}`, 'utf16le');
  expect((await run('apply', '-f', file)).output).toContain('portsecurity/vm created');
  const { items } = await eventually(async () => {
    const listed = await server.admin.ok('GET', `/api/v1/hosts/${host.name}/port-security`);
    expect(listed.items).toMatchObject([{ status: { state: 'enforced', tap: 'tap-vm' } }]);
    return listed;
  });
  const [listed, described, open] = await Promise.all([
    run('get', 'portsec'),
    run('describe', 'portsec', 'vm'),
    reached('10.0.9.9'),
  ]);
  expect(listed.output).toMatch(new RegExp(`vm +${host.name} +${BRIDGE} +tap-vm .* enforced`));
  expect(described.output).toContain(items[0].status.cookie);
  expect(open).toEqual([22]);

  expect((await run('delete', 'portsec', 'vm')).code).toBe(0);
  await eventually(async () => expect(await reached('10.0.9.9')).toEqual([22, 80, 443]));
});

// Counts come with a pulse, which the tests above have given time for.
test('packet counts come back', async () => {
  const { runtime } = world.server;
  expect(await reached()).toEqual([80]);
  const { version } = (await runtime.enforcement.agents.sent([web.id])).get(web.id)!.object!;
  await eventually(async () => {
    const { packets } = await runtime.db.agentReport.findFirstOrThrow();
    expect(packets![version]).toEqual({ 'ingress/0': expect.any(Number) });
  });
});

test("another host's token is refused, and changes nothing on either host", async () => {
  const { lab, server } = world;
  const other = await enrolHost(server.admin, 'compute-2');
  await world.agent.stop();
  world.agent = await startAgent(lab, server.url, other.token, { stateDir: world.agent.stateDir });
  await eventually(() => expect(world.agent.said.join()).toContain("its token is another host's"));
  expect((await agentOf(server.admin, other.name)).state).toBe('never_connected');
  expect(await reached()).toEqual([80]);
});

test('the command restores its guards with no server in reach, and catches up once it has a token', async () => {
  const { lab, server, member, host } = world;
  await world.agent.stop();
  await member.addRule(groupId, range(443));
  await lab.restartSwitch();
  const tokenFile = path.join(lab.dir, 'token');
  const start = (url: string) =>
    spawnCli(['agent', '--state', world.agent.stateDir, '--url', url, '--token-file', tokenFile], {
      OVS_RUNDIR: lab.dir,
    });
  await writeFile(tokenFile, `${host.token}\r\n`);

  const alone = start(`${server.url}/nowhere`);
  try {
    await eventually(() => expect(alone.output()).toMatch(/guards are in place[^]*Not connected/));
    expect(await reached()).toEqual([80]);
    expect(await member.status('security_group', groupId)).toMatchObject({
      state: 'pending',
      lagging: [host.name],
    });
  } finally {
    alone.child.kill('SIGKILL');
  }

  await server.admin.ok('DELETE', `/api/v1/hosts/${host.name}/token`);
  const linked = start(server.url);
  try {
    await eventually(() => expect(linked.output()).toContain('revoked'));
    await writeFile(
      tokenFile,
      (await server.admin.ok('POST', `/api/v1/hosts/${host.name}/token`)).token,
    );
    await reaches('enforced', member, 'security_group', groupId);
    expect(await reached()).toEqual([80, 443]);
  } finally {
    linked.child.kill('SIGKILL');
  }
  await reaches('applied', member, 'security_group', groupId);
});
