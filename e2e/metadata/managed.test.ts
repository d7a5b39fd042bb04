import { afterAll, beforeAll, expect, test } from 'vitest';

import { type MetadataService, startMetadata } from '@/lib/agent/metadata';

import { BRIDGE, letPass, type OvsWorld, startOvsWorld } from '../support/hosts';
import { manifestOf } from '../support/manifests';
import { type Host, reaches } from '../support/world';
import { addListener, BINARY, curl, KEY } from './support';

const address = '10.0.255.254';
const ROOT = `http://${address}/latest`;
const SECRET = 'the-launch-code';

let world: OvsWorld;
let service: MetadataService;
let vm: Host;
let path: string;

const served = async (name: string) => (await curl(vm.guest, `${ROOT}/${name}`)).body;

async function expectNoSecretIn(...paths: string[]) {
  const replies = await Promise.all(paths.map((each) => world.server.admin.ok('GET', each)));
  const text = JSON.stringify([replies, world.agent.said]);
  for (const form of [SECRET, btoa(SECRET)]) expect(text).not.toContain(form);
  return text;
}

beforeAll(async () => {
  world = await startOvsWorld();
  const { guest, namespace } = await addListener(world.lab, BRIDGE, [`${address}/16`]);
  await letPass(world.server.admin, world.host.name, guest.device);
  service = await startMetadata(world.agent.host, {
    listeners: [{ bridge: BRIDGE, address, port: 80, namespace }],
    requiresTokens: false,
    say: (line) => world.agent.said.push(line),
  });
  vm = await world.addHost({ project_id: world.member.projectId, security_groups: [] });
  path = `/api/v1/interfaces/${vm.id}/instance`;
  await world.lab.appctl('revalidator/purge');
});

afterAll(async () => {
  await service?.close();
  await world?.stop();
});

test("a member's change reaches the guest, and rewrites no flow", async () => {
  const { member, lab } = world;
  expect(await served('meta-data/instance-id')).toBe(vm.id);
  const dump = () => lab.run('ovs-ofctl', '--no-stats', '--sort', 'dump-flows', BRIDGE);
  const flows = await dump();

  await member.ok('PATCH', path, { hostname: 'web-01', ssh_keys: [KEY], user_data: btoa(SECRET) });
  await reaches('enforced', member, 'interface', vm.id);
  expect(await served('meta-data/public-keys/0/openssh-key')).toBe(KEY);
  expect(await served('user-data')).toBe(SECRET);
  expect(await dump()).toBe(flows);

  const shown = await expectNoSecretIn(path, `/v2.0/ports/${vm.id}`, '/api/v1/activity');
  expect(shown).toContain('Changed instance data of interface');
});

test('user data is kept byte for byte, and stays unless it is named', async () => {
  const { member } = world;
  await member.ok('PATCH', path, { user_data: BINARY });
  const { instance } = await member.ok('PATCH', path, { hostname: null });
  expect(instance).toMatchObject({ hostname: null, ssh_keys: [KEY], user_data_bytes: 4096 });

  const refusals = await Promise.all(
    [{ user_data: btoa('x'.repeat(16_385)) }, { user_data: null, revision_number: 1 }].map((body) =>
      member.call('PATCH', path, body),
    ),
  );
  expect(refusals.map(({ status }) => status)).toEqual([400, 412]);
  expect(await member.ok('GET', `${path}/user-data`)).toEqual({ user_data: BINARY });
  await member.ok('PATCH', path, { user_data: null, hostname: 'last' });
  expect(await member.ok('GET', `${path}/user-data`)).toEqual({ user_data: null });
});

test("a manifest's user data reaches the host, is never shown, and survives a round trip", async () => {
  const { admin } = world.server;
  const host = world.host.name;
  const apply = async (content: string) =>
    (await admin.ok('POST', '/api/v1/apply', { host, files: [{ name: 'a', content }] })).applied[0];
  const content = manifestOf('box', { bridge: BRIDGE, instance: { userData: SECRET } });
  expect((await apply(content)).result).toBe('created');
  expect((await apply(content)).result).toBe('unchanged');

  const objects = `/api/v1/hosts/${host}/port-security`;
  await expectNoSecretIn(objects, `${objects}/box`, '/api/v1/activity');
  const shown = await admin.ok('GET', `${objects}/box`);
  expect((await apply(JSON.stringify(shown))).result).toBe('unchanged');
  shown.spec.instance.hostname = 'box';
  expect((await apply(JSON.stringify(shown))).result).toBe('configured');
  const onHost = () => world.agent.host.outcome().placements.map(({ object }) => object.instance);
  await expect.poll(onHost).toContainEqual({ hostname: 'box', userDataBase64: btoa(SECRET) });
});

test('the guest is served while the server is away', async () => {
  await reaches('enforced', world.member, 'interface', vm.id);
  await world.server.stop();
  world.server.stop = async () => {};
  expect(await served('meta-data/hostname')).toBe('last');
});
