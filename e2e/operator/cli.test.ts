import { writeFile } from 'node:fs/promises';

import { afterAll, beforeAll, expect, test } from 'vitest';

import { spawnCli, temporaryFolder } from '../support/cli';
import { type Client, PASSWORD } from '../support/client';
import { POLICIES } from '../support/operator-policies';
import { startWorld, type World } from '../support/world';

let world: World;
let admin: Client;
let folder: Awaited<ReturnType<typeof temporaryFolder>>;

beforeAll(async () => {
  [world, folder] = await Promise.all([startWorld(), temporaryFolder()]);
  admin = world.server.admin;
});
afterAll(() => Promise.all([world?.stop(), folder?.remove()]));

const run = (...args: string[]) =>
  spawnCli(args, {
    OS_AUTH_URL: admin.url,
    OS_USERNAME: 'admin',
    OS_PROJECT_NAME: 'admin',
    OS_PASSWORD: PASSWORD,
  }).exited;
const says = (code: number, text: string) => ({ code, output: expect.stringContaining(text) });

async function fileOf(content: string) {
  const path = `${folder.dir}/${crypto.randomUUID()}`;
  await writeFile(path, content);
  return path;
}

test('quarantine finds the interface, and with --wait fails where no switch confirms', async () => {
  const member = await admin.addAccount();
  const { id: network_id } = await member.createNetwork('10.0.0.0/24');
  const add = (name: string) => member.create('port', { network_id, name });
  const [port] = [await add('web'), await add('twin'), await add('twin')];
  const named = (name: string) => `${member.account.projectName}/${name}`;
  const held = async () => (await member.show('port', port.id)).quarantine;

  expect(await run('quarantine', named('twin'), '--reason', 'x')).toEqual(says(1, 'is ambiguous'));
  expect(await run('quarantine', named('web'), '--reason', 'x', '--dry-run')).toEqual(
    says(0, 'Closes'),
  );
  expect(await held()).toBeUndefined();
  const terms = ['--reason', 'It scans', '--allow', '10.9.0.7', '10.8.0.0/24'];
  expect(await run('quarantine', named('web'), ...terms, '--wait', '1')).toEqual(
    says(1, 'web is saved, and not enforced'),
  );
  expect(await held()).toMatchObject({ reason: 'It scans', allow: ['10.9.0.7/32', '10.8.0.0/24'] });
  expect(await run('quarantine', port.id, '--lift')).toEqual(says(0, 'interface/web released'));
  expect(await held()).toBeUndefined();
});

test('--wait returns once the switch has confirmed, and at once for a group without members', async () => {
  const { id } = await world.addHost();
  expect(await run('quarantine', id, '--reason', 'x', '--wait')).toEqual(says(0, 'quarantined'));
  expect(await admin.status('interface', id)).toMatchObject({ state: 'enforced' });
  expect(await run('quarantine', id, '--lift', '--wait')).toEqual(says(0, 'released'));

  const head = (kind: string) => `apiVersion: portcullis/v1, kind: ${kind}, metadata: {name: late}`;
  const rule = '{action: deny, protocol: tcp, ports: 23, cidr: any}';
  const file = await fileOf(
    `[{${head('SecurityGroup')}, spec: {}}, {${head('OperatorPolicy')}, spec: {priority: 1, project: '*', ingress: [${rule}]}}]`,
  );
  expect(await run('apply', '-f', file, '--wait')).toEqual(says(0, 'operatorpolicy/late created'));
  const [policy] = (await admin.ok('GET', POLICIES)).operator_policies;
  expect(await admin.status('operator_policy', policy.id)).toMatchObject({ state: 'enforced' });
  expect(await run('delete', '-f', file)).toEqual(says(1, 'apart from other kinds'));
  expect(await run('delete', 'operatorpolicy', 'late')).toEqual(says(0, 'deleted'));
});

test('a feed replaces a list, but not when it is empty or an error page', async () => {
  const { id } = await admin.create('address_group', {
    name: 'hostile',
    addresses: ['192.0.2.0/24'],
  });
  const replace = async (content: string, ...flags: string[]) =>
    run('replace-addresses', 'hostile', await fileOf(content), ...flags);
  const feed = '\uFEFF; A list\r\n198.51.100.0/24 ; SBL1\r\n203.0.113.9 # one\r\n';
  expect(await replace(feed)).toEqual(says(0, '2 added, 1 removed, 2 in all'));
  expect(await replace('# Nothing today\n')).toEqual(says(1, '--allow-empty'));
  expect(await replace('<html>\n', '--allow-empty')).toEqual(says(1, ':1: "<html>" is not'));
  expect((await admin.show('address_group', id)).addresses).toEqual([
    '198.51.100.0/24',
    '203.0.113.9/32',
  ]);
  expect(await replace('', '--allow-empty')).toEqual(says(0, '0 in all'));
});

test('a sheet becomes a policy, which is exported, applied and deleted', async () => {
  const sheet = await fileOf('action,direction,protocol,ports,remote\ndeny,in,tcp,23,any\n');
  expect(await run('import', sheet)).toEqual(says(1, '--policy'));
  const importing = ['import', sheet, '--policy', 'old', '--priority', '5', '--project', '*'];
  expect(await run(...importing)).toEqual(says(0, 'To import, add --yes'));
  expect(await run(...importing, '--yes')).toEqual(says(0, 'operatorpolicy/old is created'));
  const exported = await fileOf((await run('export', '--operator-policies')).output);
  expect(await run('apply', '-f', exported)).toEqual(says(0, 'operatorpolicy/old unchanged'));
  expect(await run('delete', '-f', exported)).toEqual(says(0, 'operatorpolicy/old deleted'));
  expect((await admin.ok('GET', POLICIES)).operator_policies).toEqual([]);
  expect(await run('delete', 'operatorpolicy/old')).toEqual(says(1, 'could not be found'));
});
