import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';

import { afterAll, beforeAll, expect, test } from 'vitest';

import { openHost } from '@/lib/agent';
import { type MetadataService, startMetadata } from '@/lib/agent/metadata';
import { GUEST_LIMITS } from '@/lib/agent/metadata/allowances';
import type { Listener } from '@/lib/formats/metadata-listener';
import type { Guest } from '@/lib/lab';
import { packageRoot } from '@/lib/package-root';

import { newMark, tcpSyn } from '../flows/frames';
import { BRIDGE, manifest, startSwitch, type Switch, tcp } from '../flows/support';
import { spawnCli } from '../support/cli';
import { unpackCloudInit } from '../support/cloud-init';
import { addListener, BINARY, curl, KEY, tokenOption } from './support';

const [A, B, SERVICE, SERVICE_V6] = ['10.42.1.10', '10.42.1.11', '10.42.1.254', 'fd42::fe'];
const ORIGIN = `http://${SERVICE}`;
const ID = `${ORIGIN}/latest/meta-data/instance-id`;
const SECOND_KEY = 'ssh-rsa AAAAB3NzaC1yc2E deploy';
const INSTANCE = {
  id: 'i-a',
  hostname: 'a.example.org',
  availabilityZone: 'eu-north-1a',
  sshKeys: [KEY, SECOND_KEY],
  userDataBase64: BINARY,
};

let world: Switch;
/** Stands for `apply --local`, which is another process than the agent. */
let commands: Switch['host'];
let service: MetadataService;
let listeners: Listener[];
let a: Guest, b: Guest, twin: Guest, stranger: Guest, near: Guest, far: Guest;
const said: string[] = [];

const pin = (guest: Guest, spec: object = {}) =>
  manifest(guest.name, {
    ...{ tap: guest.device, bridge: guest.bridge, allowedMac: guest.mac },
    ...{ allowedIps: [guest.addresses[0]], ...spec },
  });
const pinOfA = (instance: object = INSTANCE) =>
  pin(a, { allowedIp6: ['fd42::a'], defaultEgress: 'drop', instance });

async function serve(requiresTokens = false) {
  await service?.close();
  service = await startMetadata(world.host, {
    listeners,
    requiresTokens,
    say: (line) => said.push(line),
  });
}

async function apply(...manifests: ReturnType<typeof pin>[]) {
  const applied = await commands.apply(manifests);
  await world.lab.appctl('revalidator/purge');
  return applied;
}

async function readWithCloudInit() {
  const reader = join(import.meta.dirname, 'cloud-init-reader.py');
  return JSON.parse(await a.run('/usr/bin/python3', '-I', reader, await unpackCloudInit(), ORIGIN));
}

/** Runs statements with `connect()` and `ask(connection)`, and gives what they print. */
function python(guest: Guest, statements: string, ...args: string[]) {
  const preamble = `
import http.client, sys, time
def connect():
    connection = http.client.HTTPConnection('${SERVICE}', timeout=60)
    connection.connect()
    return connection
def ask(connection):
    try:
        connection.request('GET', '/latest/meta-data/instance-id')
        reply = connection.getresponse()
        reply.read()
        return reply.status
    except ConnectionError:
        return 0
`;
  return guest.run('python3', '-I', '-c', preamble + statements, ...args);
}

beforeAll(async () => {
  world = await startSwitch();
  const { lab } = world;
  await lab.addBridge('br1');
  const add = (name: string, number: number, addresses: string[], bridge = BRIDGE) => {
    const mac = `52:54:00:00:00:${number}`;
    return lab.addGuest({ name, interfaceId: name, device: `tap-${name}`, mac, addresses, bridge });
  };
  const places = await Promise.all([
    addListener(lab, BRIDGE, [`${SERVICE}/24`, `${SERVICE_V6}/64`]),
    addListener(lab, 'br1', [`${SERVICE}/24`]),
  ]);
  [near, far] = [places[0].guest, places[1].guest];
  [a, b, twin, stranger] = await Promise.all([
    add('a', 10, [`${A}/24`, 'fd42::a/64']),
    add('b', 11, [`${B}/24`]),
    add('twin', 10, [`${A}/24`], 'br1'),
    add('stranger', 12, ['10.42.1.12/24']),
  ]);
  listeners = [
    ...places.map(({ guest: { bridge }, namespace }) => ({
      bridge,
      address: SERVICE,
      port: 80,
      namespace,
    })),
    { bridge: BRIDGE, address: SERVICE_V6, port: 80, namespace: places[0].namespace },
  ];
  commands = openHost({ stateDir: world.stateDir, runDir: lab.dir });
  // Its stateless rule would let a request out, and no reply in.
  await apply(
    pinOfA(),
    pin(b, { acl: { egress: [{ stateless: true, ports: [80], proto: 'tcp' }] } }),
    pin(twin),
  );
  // The host does not follow the folder, so nothing but a request makes it catch up.
  await serve();
  await lab.appctl('revalidator/purge');
});

afterAll(async () => {
  await service?.close();
  await commands?.close();
  await world?.stop();
});

test('each guest reads its own data, also where two tenants have one address', async () => {
  const replies = await Promise.all([
    curl(a, ID, '-H', `X-Forwarded-For: ${B}`),
    curl(a, ID.replace(SERVICE, `[${SERVICE_V6}]`)),
    curl(b, ID),
    curl(twin, ID),
  ]);
  expect(replies.map(({ body }) => body)).toEqual(['i-a', 'i-a', 'b', 'twin']);
  expect(said.join('\n')).toMatch(/br0 has unguarded ports \(md-br0, tap-stranger\)/);
  expect(said.join('\n')).not.toMatch(/br1 has unguarded/);
});

test("a guest that presents its neighbour's token gets 401", async () => {
  const token = await tokenOption(a, ORIGIN);
  const replies = await Promise.all([a, b, twin].map((guest) => curl(guest, ID, token)));
  expect(replies.map(({ status }) => status)).toEqual([200, 401, 401]);
});

test('with egress dropped, a guest reaches the listener and nothing else', async () => {
  await Promise.all([near.listen({ tcp: [81], udp: [80] }), stranger.listen({ tcp: [80] })]);
  const others = [
    ...tcp(SERVICE, 81),
    ...tcp('10.42.1.12', 80),
    { protocol: 'udp', address: SERVICE, port: 80 } as const,
    { protocol: 'icmp', address: SERVICE } as const,
  ];
  expect(await a.probe(others)).toEqual(others.map(() => 'dropped'));
  expect(await stranger.probe(others)).toEqual(others.map(() => 'open'));
});

test("cloud-init's reader gets the whole tree, with tokens and without", async () => {
  const everything = {
    metadata: {
      ...{ 'instance-id': 'i-a', hostname: 'a.example.org', 'local-hostname': 'a.example.org' },
      ...{ 'local-ipv4': A, ipv6: 'fd42::a', mac: a.mac },
      placement: { 'availability-zone': 'eu-north-1a', region: 'eu-north-1' },
      'public-keys': { 'key-0': KEY, 'key-1': SECOND_KEY },
    },
    userData: BINARY,
    identity: {
      document: {
        instanceId: 'i-a',
        privateIp: A,
        availabilityZone: 'eu-north-1a',
        region: 'eu-north-1',
      },
    },
  };
  expect(await readWithCloudInit()).toEqual({ plain: everything, withToken: everything });

  const earlier = await tokenOption(a, ORIGIN);
  await serve(true);
  expect(said.join('\n')).toMatch(/tokens are required.*"ec2"/);
  const nothing = { metadata: {}, userData: '', identity: {} };
  expect(await readWithCloudInit()).toEqual({ plain: nothing, withToken: everything });
  expect((await curl(a, ID, earlier)).status).toBe(200);
  await serve();
});

test('new instance data is served at once, and rewrites no flow', async () => {
  const flows = await world.dump();
  const changed = pinOfA({ hostname: 'renamed', keepUserData: true });
  expect(await apply(changed)).toEqual([{ name: 'a', change: 'configured' }]);
  expect(await world.dump()).toEqual(flows);
  expect((await curl(a, `${ORIGIN}/latest/meta-data/hostname`)).body).toBe('renamed');
  const { body } = await curl(a, `${ORIGIN}/latest/user-data`, '--head');
  expect(body).toContain('content-length: 4096');
  expect((await stat(join(world.stateDir, 'state.json'))).mode & 0o777).toBe(0o600);
  await expect(apply(pin(b, { instance: { keepUserData: true } }))).rejects.toThrow(/no user data/);
});

test('a later VM of the same name and address inherits no token and no connection', async () => {
  const token = await tokenOption(twin, ORIGIN);
  const signal = join(world.lab.dir, 'signal');
  const keptAlive = python(
    twin,
    `
connection = connect()
statuses = [ask(connection)]
open(sys.argv[1], 'w').close()
while statuses[-1] == 200:
    time.sleep(0.05)
    statuses.append(ask(connection))
print(statuses[0], statuses[-1])`,
    signal,
  );
  await expect.poll(() => stat(signal)).toBeDefined();
  // Another instance id is another VM, with no moment in which the address is nobody's.
  await apply(pin(twin, { instance: { id: 'next' } }));
  expect(await keptAlive).toBe('200 403');

  await commands.delete(['twin']);
  await apply(pin(twin));
  expect(await curl(twin, ID)).toEqual({ status: 200, body: 'twin' });
  expect((await curl(twin, ID, token)).status).toBe(401);
});

test('an address that two pins allow gets 403, and no pin lets a guest pose as the listener', async () => {
  const addressPairs = ['10.42.1.0/24', 'fd42::a'].map((ip) => ({ mac: b.mac, ip }));
  await apply(pin(b, { addressPairs }));
  expect((await curl(a, ID)).status).toBe(403);
  expect((await curl(b, ID)).body).toBe('b');
  await expect.poll(() => said.join()).toContain(' a is not served');

  const trace = (source: string) =>
    world.lab.appctl(
      'ofproto/trace',
      BRIDGE,
      `in_port=tap-b,dl_src=${b.mac},arp,arp_sha=${b.mac},arp_spa=${source}`,
    );
  expect(await trace('10.42.1.200')).toContain('NORMAL');
  expect(await trace(SERVICE)).not.toContain('NORMAL');
  await apply(pin(b));
});

test('a noisy guest is held back, and its neighbour still served', async () => {
  const noise = await python(
    b,
    `
held = [connect() for _ in range(${GUEST_LIMITS.connections + 4})]
print([ask(connection) for connection in reversed(held)].count(200))
held[0].send(b'GET / HTTP/1.1\\r\\n\\r\\n' * ${GUEST_LIMITS.turnsAtOnce + 1})
print(held[0].sock.makefile().read().split('HTTP/1.1 ')[-1][:3])`,
  );
  expect(noise.split('\n')).toEqual([String(GUEST_LIMITS.connections), '503']);
  expect((await curl(a, ID)).status).toBe(200);
});

test("a guest that takes its neighbour's address gets no answer, guarded or not", async () => {
  await Promise.all([b, stranger].map((guest) => guest.addAddress(`${A}/32`)));
  const asA = (port: number) => ({ protocol: 'tcp', address: SERVICE, port, source: A }) as const;
  const heard = await near.openWire();
  const packetsFromB = () => heard.count(Buffer.from(`${b.mac.replaceAll(':', '')}0800`, 'hex'));
  expect(await b.probe([asA(80)])).toEqual(['dropped']);
  expect(await packetsFromB()).toBe(0);
  expect(await b.probe([{ ...asA(80), source: B }])).toEqual(['open']);
  expect(await packetsFromB()).toBeGreaterThan(0);

  // With the listener's replies going its way, only the fence stands in the unguarded one's.
  await near.run('ip', 'neighbour', 'replace', A, 'lladdr', stranger.mac, 'dev', 'eth0');
  expect(await stranger.probe([asA(80), asA(81)])).toEqual(['dropped', 'open']);
  // Nor does it get the replies to the real guest's requests.
  const wire = await stranger.openWire();
  await a.probe(tcp(SERVICE, 80));
  await stranger.probe([asA(81)]);
  // The two addresses and the source port, which stand side by side in a frame.
  const repliesFrom = (port: number) =>
    wire.count(Buffer.from([10, 42, 1, 254, 10, 42, 1, 10, 0, port]));
  expect(await repliesFrom(80)).toBe(0);
  expect(await repliesFrom(81)).toBeGreaterThan(0);

  await stranger.run('ip', 'address', 'delete', `${A}/32`, 'dev', 'eth0');
  await near.run('ip', 'neighbour', 'delete', A, 'dev', 'eth0');
});

test("the way to the listener is open to a guest's own MAC only", async () => {
  const [wire, heard] = await Promise.all([a.openWire(), near.openWire()]);
  const request = (mac: string, port: number, mark: Buffer) =>
    tcpSyn({ mac, ip: A, port }, { mac: near.mac, ip: SERVICE, port: 80 }, mark);
  const [own, forged] = [newMark(), newMark()];
  await wire.send([
    request(b.mac, 41_000, forged),
    request('52:54:00:00:00:99', 41_001, forged),
    request(a.mac, 41_002, own),
  ]);
  await expect.poll(() => heard.count(own)).toBe(1);
  expect(await heard.count(forged)).toBe(0);
});

test('a listener whose address comes late starts by itself', async () => {
  const address = '10.42.1.253';
  listeners = [{ ...listeners[0]!, address }];
  await serve();
  expect(said.join('\n')).toMatch(/\.253:80.*cannot listen.*EADDRNOTAVAIL/);
  await near.addAddress(`${address}/24`);
  await expect.poll(() => said.join('\n')).toMatch(/\.253:80.*: listening/);
  expect((await curl(a, ID.replace(SERVICE, address))).body).toBe('a');
});

test("the command listens in its own namespace, which other bridges' guests cannot reach", async () => {
  await service.close();
  const log = join(world.lab.dir, 'agent.log');
  const agent = [process.execPath, join(packageRoot(), 'dist/portcullis.js'), 'agent', '--local'];
  const options = ['--state', world.stateDir, '--metadata-listen', `${BRIDGE}=${SERVICE}:8775`];
  // It ends with the lab.
  await near.run('sh', '-c', '"$@" >"$0" 2>&1 &', log, ...agent, ...options);
  await expect.poll(() => readFile(log, 'utf8')).toContain('8775: listening');
  await world.lab.appctl('revalidator/purge');
  expect((await curl(a, ID.replace(SERVICE, `${SERVICE}:8775`))).body).toBe('a');

  await far.listen({ tcp: [8775, 8776] });
  expect(await twin.probe(tcp(SERVICE, 8775, 8776))).toEqual(['dropped', 'open']);

  const shown = await Promise.all(
    [['describe'], ['get', '-o', 'yaml']].map((command) => {
      const args = [...command, '--local', '--state', world.stateDir, 'portsec', 'a'];
      return spawnCli(args, { OVS_RUNDIR: world.lab.dir }).exited;
    }),
  );
  expect(shown[0]!.output).toMatch(/enforced[^]*User data: +set, and not shown/);
  expect(shown[1]!.output).toContain('keepUserData: true');
  expect(JSON.stringify(shown) + (await readFile(log))).not.toContain(BINARY.slice(0, 20));
});
