import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';

import { type Lab, startLab } from '@/lib/lab';

import { unmatchedInNorthbound } from '../load/northbound';
import { type RunningCli, spawnCli, startCli, temporaryFolder } from '../support/cli';
import { Client, ingress, range } from '../support/client';
import { type Postgres, startPostgres } from '../support/postgres';
import { DATABASES } from '../support/server';
import { reaches } from '../support/world';

let lab: Lab;
let postgres: Postgres;
let folder: Awaited<ReturnType<typeof temporaryFolder>>;
let server: RunningCli | undefined;

beforeAll(async () => {
  [lab, postgres] = await Promise.all([startLab(), startPostgres()]);
});
beforeEach(async () => {
  folder = await temporaryFolder();
});
afterEach(async () => {
  await server?.stop();
  await folder.remove();
});
afterAll(() => Promise.all([lab?.stop(), postgres?.stop()]));

test('the first start prints a password once, and a second process is kept out', async () => {
  const start = () =>
    startCli(['serve'], { PORTCULLIS_DATA: folder.dir, PORTCULLIS_ADMIN_PASSWORD: undefined });
  server = await start();
  const [, password] = /with the password (\S+)/.exec(server.output())!;
  expect(server.output()).toContain('Nothing is enforced');
  expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
  expect(await (await fetch(`${server.url}/sign-in`)).text()).not.toContain('Storefront');
  await expect(start()).rejects.toThrow(/in use|another/i);
  expect((await server.stop()).code).toBe(0);

  server = await start();
  expect(server.output()).not.toContain('password');
  expect((await Client.signIn(server.url, 'admin', 'admin', password)).token).toBeTruthy();
});

test('behind a proxy it prints the address that it is bound to, then the public one', async () => {
  server = await startCli(['serve', '--public-url', 'https://panel.example.org'], {
    DATABASE_URL: await postgres.createDatabase(),
  });
  expect(server.output()).toMatch(
    /listening on http:\/\/127\.0\.0\.1:\d+\nIts public address is https:\/\/panel\.example\.org\n/,
  );
  expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
});

test('it goes on serving when whoever reads its log goes away', async () => {
  const { child, exited, output } = spawnCli(['serve', '--data', folder.dir, '--port', '0']);
  onTestFinished(() => void child.kill('SIGKILL'));
  await expect.poll(output, { timeout: 90_000 }).toMatch(/listening on \S+\n/);
  const url = /listening on (\S+)/.exec(output())![1]!;
  for (const stream of [child.stdout, child.stderr]) stream.destroy();

  // Each failed sign-in is logged.
  for (const guess of ['first guess', 'second guess']) {
    await expect(Client.signIn(url, 'admin', 'admin', guess)).rejects.toThrow('401');
  }
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
  child.kill('SIGTERM');
  expect((await exited).code).toBe(0);
});

test.each([
  [['--port', 'http'], /--port.*whole number/],
  [['--ovn-nb', '127.0.0.1:6641'], /--ovn-nb.*unix:/],
  [['--ovn-sb', 'unix:/nowhere'], /needs --ovn-nb/],
  [['--ovn-nb', 'ssl:127.0.0.1:6641'], /--ovn-key/],
])('refuses %j', async (flags, message) => {
  const { exited } = spawnCli(['serve', '--data', folder.dir, ...flags]);
  expect(await exited).toEqual({ code: 1, output: expect.stringMatching(message) });
});

test.each(DATABASES)('kill -9 during writes loses no acknowledged write (%s)', async (database) => {
  const env = {
    DATABASE_URL: database === 'postgresql' ? await postgres.createDatabase() : undefined,
  };
  // A server holds back from an OVN that another installation has written.
  await lab.wipeNorthbound();
  const start = () => startCli(['serve', '--data', folder.dir, '--ovn-nb', lab.northbound], env);
  server = await start();
  let admin = await Client.signIn(server.url, 'admin', 'admin');
  const group = await admin.create('security_group');
  const acknowledged: string[] = [];
  let lastPort = 0;

  for (const writesBeforeKill of [7, 23, 40]) {
    const goal = acknowledged.length + 2 * writesBeforeKill;
    const writer = async () => {
      // Each call makes a TCP and a UDP rule, so a torn write would show as one without the other.
      for (let calls = 0; calls < 200; calls++) {
        const ports = range(++lastPort);
        const security_group_rules = ['tcp', 'udp'].map((protocol) =>
          ingress(group.id, { protocol, ...ports }),
        );
        const reply = await admin
          .call('POST', '/v2.0/security-group-rules', { security_group_rules })
          .catch(() => null);
        if (!reply) return;
        acknowledged.push(...reply.body.security_group_rules.map(({ id }) => id));
        if (acknowledged.length >= goal) void server!.stop('SIGKILL');
      }
    };
    await Promise.all([writer(), writer(), writer(), writer()]);
    expect((await server.stop('SIGKILL')).code).toBeNull();

    server = await start();
    admin = admin.at(server.url);
    const stored = await admin.list(
      'security_group_rule',
      `security_group_id=${group.id}&direction=ingress`,
    );
    expect(stored.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));
    const portsOf = (protocol) =>
      stored
        .filter((rule) => rule.protocol === protocol)
        .map((rule) => rule.port_range_min)
        .sort();
    expect(portsOf('tcp')).toEqual(portsOf('udp'));

    await reaches('applied', admin, 'security_group', group.id);
    expect(await unmatchedInNorthbound(admin, lab)).toEqual([]);
  }
});
