import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';

import { afterAll, beforeAll, expect, test } from 'vitest';

import { importFile } from '../import/support';
import { type Client, type Json, PASSWORD, range } from '../support/client';
import { startTestServer, type TestServer } from '../support/server';

let server: TestServer;
let member: Client;
let shell: ReturnType<typeof startShell>;

beforeAll(async () => {
  server = await startTestServer();
  member = await server.admin.addAccount();
  shell = startShell();
});
afterAll(async () => {
  await shell?.stop();
  await server?.stop();
});

function environment() {
  return {
    NODE_ENV: process.env.NODE_ENV,
    PATH: process.env.PATH,
    OS_AUTH_URL: `${server.url}/v3`,
    OS_USERNAME: member.account.userName,
    OS_PASSWORD: PASSWORD,
    OS_PROJECT_NAME: member.account.projectName,
    OS_USER_DOMAIN_NAME: 'Default',
    OS_PROJECT_DOMAIN_NAME: 'Default',
  };
}

function startShell() {
  const script = path.join(import.meta.dirname, 'openstack-shell.py');
  const python = spawn('/usr/bin/python3', ['-W', 'ignore', script], {
    env: environment(),
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const closed = once(python, 'close');
  const replies = createInterface(python.stdout)[Symbol.asyncIterator]();
  return {
    async run(args: string[]) {
      python.stdin.write(`${JSON.stringify(args)}\n`);
      const { value, done } = await replies.next();
      if (done) throw new Error('The openstack command ended. Is it installed?');
      return JSON.parse(value);
    },
    stop: () => (python.stdin.end(), closed),
  };
}

/** Runs a command, and gives what it printed. Throws what it said if it fails. */
async function openstack(command: string): Promise<Json> {
  const format = / (create|list|show)\b/.test(command) ? ['-f', 'json'] : [];
  const { code, output, errors } = await shell.run([...command.split(' '), ...format]);
  if (code !== 0) throw new Error(`openstack ${command}: ${errors}`);
  return output && JSON.parse(output);
}

/** Creates, lists and shows an object. Gives it with a function that deletes it. */
async function create(noun: string, name: string, args: string) {
  const { id } = await openstack(`${noun} create ${args}`);
  expect(await openstack(`${noun} list`)).toContainEqual(expect.objectContaining({ ID: id }));
  const shown = await openstack(`${noun} show ${id}`);
  const remove = async (reference = id) => {
    await openstack(`${noun} delete ${reference}`);
    expect(await member.list(name, `id=${id}`)).toEqual([]);
  };
  return { shown, remove };
}

test('the command signs in by itself, and shows a refusal in our words', async () => {
  const args = ['security', 'group', 'delete', 'default'];
  await expect(promisify(execFile)('openstack', args, { env: environment() })).rejects.toThrow(
    'The default security group cannot be deleted.',
  );
});

test('security groups, address groups, rules and shares', async () => {
  const group = await create('security group', 'security_group', 'web --stateless --tag tier');
  expect(group.shown).toMatchObject({ name: 'web', stateful: false, tags: ['tier'] });

  const offices = await create('address group', 'address_group', 'offices --address 192.0.2.1');
  expect(offices.shown.addresses).toEqual(['192.0.2.1/32']);
  await openstack('address group set offices --address 198.51.100.0/24');
  await openstack('address group unset offices --address 192.0.2.1');
  const { addresses } = await member.show('address_group', offices.shown.id);
  expect(addresses).toEqual(['198.51.100.0/24']);

  const rule = await create(
    'security group rule',
    'security_group_rule',
    'web --protocol tcp --dst-port 500:600 --remote-address-group offices',
  );
  expect(rule.shown).toMatchObject({
    security_group_id: group.shown.id,
    port_range_min: 500,
    port_range_max: 600,
    remote_address_group_id: offices.shown.id,
  });

  const share = await create(
    'network rbac',
    'rbac_policy',
    '--type security_group --action access_as_shared --target-project admin web',
  );
  expect(share.shown).toMatchObject({
    object_id: group.shown.id,
    target_project_id: server.admin.projectId,
  });

  await share.remove();
  await rule.remove();
  await offices.remove('offices');
  await group.remove('web');
});

test('a rule with a port group is a rule for each range, and is imported as no more', async () => {
  const group = await member.create('security_group', { name: 'site' });
  const ports = await member.create('port_group', { name: 'alt', ports: [8000, 8443].map(range) });
  const expires_at = '2999-01-01T00:00:00Z';
  const rule = await member.addRule(group.id, { port_group_id: ports.id, expires_at });

  const listed = await openstack('security group rule list --long');
  const rows = listed.filter((row: Json) => row['Security Group'] === group.id);
  const idOf = (text: string) => rows.find((row: Json) => row['Port Range'] === text)?.ID;
  expect(rows.filter((row: Json) => row.Direction === 'ingress')).toHaveLength(2);
  expect(idOf('8000:8000')).toBe(rule.id);
  const second = idOf('8443:8443');
  expect(await openstack(`security group rule show ${second}`)).toMatchObject(range(8443));
  await expect(openstack(`security group rule delete ${second}`)).rejects.toThrow('"alt"');
  await expect(
    openstack('security group rule create site --protocol tcp --dst-port 8443'),
  ).rejects.toThrow(`Rule id is ${second}.`);

  const shown = await openstack('security group show site');
  const before = await member.show('security_group', group.id);
  for (const file of [rows, shown]) {
    await importFile(member, JSON.stringify(file), 'replace=true');
    expect(await member.show('security_group', group.id)).toEqual(before);

    const other = await server.admin.addAccount();
    await member.share('security_group', group.id, other.projectId);
    await importFile(other, JSON.stringify(file));
    const own = `project_id=${other.projectId}&protocol=tcp&sort_key=port_range_min&sort_dir=asc`;
    expect(await other.list('security_group_rule', own)).toMatchObject(
      [8000, 8443].map((port) => ({ ...range(port), expires_at })),
    );
  }
});

test('networks, subnets and ports', async () => {
  const network = await create('network', 'network', 'lan');
  const subnet = await create(
    'subnet',
    'subnet',
    'lan-v4 --network lan --subnet-range 10.0.0.0/24',
  );
  expect(subnet.shown).toMatchObject({ network_id: network.shown.id, gateway_ip: '10.0.0.1' });

  const port = await create(
    'port',
    'port',
    'web-1 --network lan --security-group default --fixed-ip ip-address=10.0.0.5',
  );
  const [group] = await member.list('security_group', 'name=default');
  expect(port.shown).toMatchObject({
    fixed_ips: [{ subnet_id: subnet.shown.id, ip_address: '10.0.0.5' }],
    security_group_ids: [group.id],
  });

  await port.remove('web-1');
  await subnet.remove('lan-v4');
  await network.remove('lan');
});

test("an operator logs a group's drops", async () => {
  const { admin } = server;
  const group = await member.create('security_group', { name: 'logged' });
  const env = {
    ...environment(),
    OS_USERNAME: admin.account.userName,
    OS_PROJECT_NAME: admin.account.projectName,
  };
  const command =
    'network log create --resource-type security_group --resource logged --event DROP drops';
  await promisify(execFile)('openstack', command.split(' '), { env });
  expect((await admin.ok('GET', '/v2.0/log/logs')).logs).toMatchObject([
    { name: 'drops', resource_id: group.id, event: 'DROP', enabled: true },
  ]);
});
