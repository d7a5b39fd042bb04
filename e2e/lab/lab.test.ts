import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { labUnavailableReason, startLab, type Guest, type Lab, type ProbeTarget } from '@/lib/lab';

const tcp = (address: string, port: number): ProbeTarget => ({ protocol: 'tcp', address, port });
const udp = (address: string, port: number): ProbeTarget => ({ protocol: 'udp', address, port });
const icmp = (address: string): ProbeTarget => ({ protocol: 'icmp', address });

describe('a lab', () => {
  let lab: Lab;
  let client: Guest;
  let server: Guest;
  let guestCount = 0;

  async function addGuest(name: string, addresses: string[]) {
    const mac = `02:00:00:00:00:${String(++guestCount).padStart(2, '0')}`;
    const known = [mac, ...addresses.map((cidr) => cidr.split('/')[0])].join(' ');
    await lab.nbctl('lsp-add', 'switch', name, '--', 'lsp-set-addresses', name, known);
    return lab.addGuest({ name, interfaceId: name, mac, addresses });
  }

  async function addAcl(match: string, action: string) {
    await lab.nbctl('--wait=hv', 'acl-add', 'switch', 'to-lport', '1000', match, action);
    onTestFinished(async () => void (await lab.nbctl('--wait=hv', 'acl-del', 'switch')));
  }

  beforeAll(async () => {
    lab = await startLab();
    await lab.nbctl('ls-add', 'switch');
    client = await addGuest('a client with a very long name', ['10.0.0.5/24', 'fd00::5/64']);
    server = await addGuest('server', ['10.0.1.6/24', 'fd01::6/64']);
    await server.listen({ tcp: [80, 443], udp: [53, 123] });
  });
  afterAll(() => lab.stop());

  test('is available, and has no route out', async () => {
    expect(await labUnavailableReason()).toBeNull();
    expect(await lab.run('ip', 'route')).toBe('');
    expect(await lab.run('ip', '-6', 'route', 'show', 'default')).toBe('');
  });

  test.each(['10.0.1.6', 'fd01::6'])('tells open, refused and dropped apart at %s', async (to) => {
    const targets = [tcp(to, 80), udp(to, 53), tcp(to, 81), udp(to, 54)];
    const filtered = [tcp(to, 443), udp(to, 123), icmp(to)];
    expect(await client.probe(filtered)).toEqual(['open', 'open', 'open']);

    await addAcl(
      'tcp.dst == 443 || udp.dst == 123 || icmp4.type == 8 || icmp6.type == 128',
      'drop',
    );
    expect(await client.probe([...targets, ...filtered])).toEqual([
      ...['open', 'open', 'refused', 'refused'],
      ...['dropped', 'dropped', 'dropped'],
    ]);
  });

  test('loses no answer among hundreds', async () => {
    const ports = Array.from({ length: 150 }, (_, index) => 2000 + index);
    await server.listen({ tcp: ports, udp: ports });
    const targets = ports.flatMap((port) => [tcp('10.0.1.6', port), udp('fd01::6', port)]);
    expect(await client.probe(targets)).toEqual(targets.map(() => 'open'));
  });

  test('sends from a chosen address, and only from one that the guest has', async () => {
    const fromSecond = { ...tcp('10.0.1.6', 80), source: '192.0.2.9' };
    await expect(client.probe([fromSecond])).rejects.toThrow('EADDRNOTAVAIL');
    await client.addAddress('192.0.2.9/24');
    expect(await client.probe([fromSecond])).toEqual(['open']);

    await addAcl('ip4.src == 192.0.2.9', 'drop');
    expect(await client.probe([fromSecond, tcp('10.0.1.6', 80)])).toEqual(['dropped', 'open']);
  });

  test('holds a connection, and sees it cut', async () => {
    const connection = await client.connect('10.0.1.6', 80);
    expect(await connection.echoes()).toBe(true);
    await addAcl('tcp.dst == 80', 'drop');
    expect(await connection.echoes()).toBe(false);
    await connection.close();
    await expect(client.connect('10.0.1.6', 81)).rejects.toThrow('ECONNREFUSED');
  });

  test('outlives a guest that reuses the ports of connections that have just ended', async () => {
    await addAcl('ip', 'allow-related');
    expect(await client.probe([tcp('10.0.1.6', 80)])).toEqual(['open']);
    const reconnect = `
import socket, struct
for _ in range(50):
    with socket.create_connection(("10.0.1.6", 80), 5, ("", 40000)) as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
`;
    await client.run('python3', '-c', reconnect);
    await lab.restartSwitch();
    await lab.nbctl('--wait=hv', 'sync');
    await expect.poll(() => client.probe([tcp('10.0.1.6', 80)])).toEqual(['open']);
    await client.run('python3', '-c', reconnect);
    expect(await client.probe([tcp('10.0.1.6', 80)])).toEqual(['open']);
  });

  test('reaches a new guest at the address of a removed one', async () => {
    for (const name of ['first', 'second']) {
      const guest = await addGuest(name, ['10.0.0.7/24']);
      expect(await client.probe([icmp('10.0.0.7')])).toEqual(['open']);
      await guest.remove();
      await lab.nbctl('lsp-del', name);
      await expect(guest.listen({ tcp: [80] })).rejects.toThrow('has stopped');
    }
    expect(await client.probe([tcp('10.0.0.7', 80)])).toEqual(['dropped']);
  });

  test("gets a lease from OVN's DHCP server", async () => {
    const guest = await addGuest('leased', []);
    await lab.nbctl('--wait=hv', 'lsp-set-addresses', 'leased', `${guest.mac} 10.0.0.8`);
    expect(await guest.requestDhcp()).toBeNull();

    const options = await lab.nbctl('create', 'DHCP_Options', 'cidr=10.0.0.0/24');
    await lab.nbctl(
      ...['dhcp-options-set-options', options, 'lease_time=3600', 'router=10.0.0.1'],
      ...['server_id=10.0.0.1', 'server_mac=02:00:00:00:01:00', 'dns_server={10.0.0.2, 10.0.0.3}'],
    );
    await lab.nbctl('--wait=hv', 'lsp-set-dhcpv4-options', 'leased', options);
    expect(await guest.requestDhcp()).toEqual({
      address: '10.0.0.8',
      mask: '255.255.255.0',
      router: '10.0.0.1',
      dns: ['10.0.0.2', '10.0.0.3'],
    });
  });

  test('has a silent chassis that holds hv_cfg back until it acknowledges', async () => {
    const counter = async (name: string) => Number(await lab.nbctl('get', 'NB_Global', '.', name));
    const silent = await lab.addSilentChassis();
    await lab.nbctl('lsp-add', 'switch', 'far');
    await silent.bind('far');
    expect(await lab.sbctl('show')).toMatch(/Chassis silent(\n .*)*Port_Binding far/);

    await lab.nbctl('--wait=sb', 'sync');
    const wanted = await counter('nb_cfg');
    expect(await counter('hv_cfg')).toBeLessThan(wanted);
    await silent.acknowledge(wanted);
    await expect.poll(() => counter('hv_cfg')).toBe(wanted);
    await silent.remove();
    await lab.nbctl('--wait=hv', 'sync');
  });

  test('pauses, stops and restarts daemons', async () => {
    await lab.pauseDaemon('controller');
    await lab.nbctl('--wait=sb', 'acl-add', 'switch', 'to-lport', '1000', 'tcp.dst == 80', 'drop');
    expect(await client.probe([tcp('10.0.1.6', 80)])).toEqual(['open']);
    await lab.resumeDaemon('controller');
    await expect.poll(() => client.probe([tcp('10.0.1.6', 80)])).toEqual(['dropped']);

    for (const daemon of ['nb', 'sb', 'northd', 'controller'] as const)
      await lab.stopDaemon(daemon);
    await expect(lab.nbctl('show')).rejects.toThrow('database connection failed');
    for (const daemon of ['nb', 'sb', 'northd', 'controller'] as const)
      await lab.startDaemon(daemon);
    await lab.nbctl('--wait=hv', 'acl-del', 'switch');
    await expect.poll(() => client.probe([tcp('10.0.1.6', 80)])).toEqual(['open']);
    expect(await lab.readLog('controller')).toContain('Claiming lport server');
  });

  test('loses its northbound database', async () => {
    await lab.wipeNorthbound();
    expect(await lab.nbctl('ls-list')).toBe('');
    await expect.poll(() => client.probe([tcp('10.0.1.6', 80)])).toEqual(['dropped']);
  });

  test('keeps a second lab out of its folder', async () => {
    await expect(startLab({ dir: lab.dir })).rejects.toThrow('Another lab');
    await expect(startLab({ dir: join(lab.dir, 'x'.repeat(80)) })).rejects.toThrow('too long');
  });
});

test('a second chassis carries packets through its tunnel, and keeps its flows on exit', async () => {
  const lab = await startLab({ secondChassis: true });
  onTestFinished(() => lab.stop());
  await lab.nbctl('ls-add', 'switch');
  const [near, far] = await Promise.all(
    ['lab', 'hv2'].map(async (chassis, index) => {
      const [mac, ip] = [`02:00:00:00:00:0${index + 1}`, `10.0.0.${index + 1}`];
      await lab.nbctl('lsp-add', 'switch', ip, '--', 'lsp-set-addresses', ip, `${mac} ${ip}`);
      return lab.addGuest({ name: ip, interfaceId: ip, mac, addresses: [`${ip}/24`], chassis });
    }),
  );
  await far.listen({ tcp: [22, 80] });
  await lab.nbctl('--wait=hv', 'acl-add', 'switch', 'to-lport', '1000', 'tcp.dst == 22', 'drop');
  const probe = () => near.probe([tcp('10.0.0.2', 22), tcp('10.0.0.2', 80)]);
  expect(await probe()).toEqual(['dropped', 'open']);
  expect(await lab.sbctl('show')).toMatch(/Chassis hv2(\n .*)*Port_Binding "?10.0.0.2/);

  const second = lab.hypervisor('hv2');
  expect(await second.run('ip', 'route', 'show', 'default')).toBe('');
  await second.exitController();
  expect(await lab.sbctl('show')).not.toContain('hv2');
  expect(await second.run('ovs-ofctl', 'dump-flows', 'br-int')).toContain('tp_dst=22');
  await second.startDaemon('controller');
  await expect.poll(probe).toEqual(['dropped', 'open']);
});

function processesIn(namespace: string) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readlinkSync(`/proc/${pid}/ns/pid`) === namespace;
    } catch {
      return false;
    }
  });
}

test.each([
  ['SIGINT', 'br-int'],
  ['SIGKILL', undefined],
])("nothing outlives %s to the owner's process group", async (signal, lastWords) => {
  const program = join(import.meta.dirname, 'lab-owner.ts');
  const owner = spawn(process.execPath, ['--import', 'tsx', program], {
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void owner.kill('SIGKILL'));
  const closed = once(owner, 'close');
  const lines = createInterface(owner.stdout)[Symbol.asyncIterator]();
  const { dir, namespace } = JSON.parse((await lines.next()).value);
  expect(processesIn(namespace).length).toBeGreaterThan(6);

  process.kill(-owner.pid!, signal);
  expect((await lines.next()).value).toBe(lastWords);
  await closed;
  await expect.poll(() => processesIn(namespace)).toEqual([]);
  expect(existsSync(dir)).toBe(false);
});
