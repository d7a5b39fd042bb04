import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';

import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';

import { RECONCILER_LOCK } from '@/lib/backends/leadership';
import { lockDirectory } from '@/lib/db/directory-lock';
import { SILENCE_MS } from '@/lib/db/evict';
import { ReadOnlyDatabase } from '@/lib/db/read-only';
import { examine } from '@/lib/doctor/examine';
import { type Lab, startLab } from '@/lib/lab';
import type { Settings } from '@/lib/model/settings';

import { connectAgent } from '../hosts/scripted-agent';
import { Server, tempDir } from '../ovsdb/server';
import { spawnCli } from '../support/cli';
import { BRIDGE, enrolHost, eventually, startAgent } from '../support/hosts';
import { type Postgres, startPostgres } from '../support/postgres';
import { ovnOf, startTestServer, type TestServer } from '../support/server';
import { reaches } from '../support/world';
import { backUp, contentsOf, restore, sql } from './support';

const run = promisify(execFile);

let postgres: Postgres;
let lab: Lab;
let server: TestServer;

beforeAll(async () => {
  [postgres, lab] = await Promise.all([startPostgres({ durable: true }), startLab()]);
  server = await startTestServer({ databaseUrl: await postgres.createDatabase(), ovn: ovnOf(lab) });
  await change();
});
afterAll(async () => {
  await server?.stop();
  await Promise.all([postgres?.stop(), lab?.stop()]);
});

async function change() {
  const { id } = await server.admin.create('security_group');
  await reaches('applied', server.admin, 'security_group', id);
}

/** Its patience is short, so on a loaded machine a run may also find slow what is well. */
function finds(line: RegExp, settings: Partial<Settings> = {}) {
  return eventually(async () => {
    const checks = await examine({ ...server.runtime.settings, ...settings }, 1000);
    expect(checks.map((check) => Object.values(check).join(' | ')).join('\n')).toMatch(line);
  });
}

const withOvn = (ovn: object) => ({ ovn: { ...ovnOf(lab), ...ovn } });

test('a healthy installation passes, and nothing is written', async () => {
  const { settings } = server.runtime;
  const state = async () => [await contentsOf(settings), await lab.nbctl('list', 'NB_Global')];
  await lab.nbctl('--wait=hv', 'sync');
  const before = await state();
  const { code, output } = await spawnCli(['doctor', '--ovn-nb', lab.northbound, '-o', 'json'], {
    DATABASE_URL: settings.databaseUrl,
    PORTCULLIS_OVN_SB: lab.southbound,
  }).exited;
  const { healthy, checks } = JSON.parse(output);
  expect(checks.filter(({ state }) => state !== 'ok')).toEqual([]);
  expect([code, healthy, checks.length]).toEqual([0, true, 10]);
  expect(output).toMatch(/Schema \d+\.\d+\.\d+ has/);
  expect(await state()).toEqual(before);
});

test('peers that never answer end in a fault, and the password is not printed', async () => {
  const mute = createServer((socket) => socket.on('error', () => {}).resume());
  await once(mute.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void mute.close());
  const address = `127.0.0.1:${(mute.address() as AddressInfo).port}`;
  const { code, output } = await spawnCli(
    ['doctor', '--ovn-nb', `tcp:${address}`, '--patience', '1', '-o', 'yaml'],
    { DATABASE_URL: `postgresql://user:hunter2@${address}/data` },
  ).exited;
  expect(code).toBe(1);
  expect(parse(output).checks).toMatchObject([
    { check: 'database', state: 'fault', finding: 'No answer came in 1 s.' },
    { check: 'northbound', state: 'fault' },
    { check: 'southbound', state: 'warning' },
  ]);
  expect(output).not.toContain('hunter2');
});

test('a silent server is reported, and its sessions are left alone', async () => {
  const databaseUrl = await postgres.createDatabase();
  const application_name = 'portcullis 00000000 00000000';
  const leader = new pg.Client({ connectionString: databaseUrl, application_name });
  await leader.on('error', () => {}).connect();
  onTestFinished(() => leader.end());
  await leader.query('SELECT pg_advisory_lock($1)', [RECONCILER_LOCK]);

  const readOnly = new ReadOnlyDatabase({ databaseUrl, dataDir: '' });
  await readOnly.facts();
  await delay(SILENCE_MS + 1500);
  await readOnly.close();
  await finds(/server \| warning \| .*but silent: 1/, { databaseUrl, ovn: undefined });
  await expect(leader.query('SELECT 1')).resolves.toMatchObject({ rowCount: 1 });
});

test("PostgreSQL's settings and migrations", async () => {
  const databaseUrl = await postgres.createDatabase();
  const target = { databaseUrl, dataDir: '', ovn: undefined };
  await finds(/migrations \| warning \| The database is empty/, target);
  await finds(/rows \| fault \| .*another installation/, {
    databaseUrl,
    ...withOvn({ share: false }),
  });
  await finds(/database \| fault \| .*does not exist/, { databaseUrl: `${databaseUrl}_mistyped` });

  const file = join(tempDir(), 'backup');
  await backUp(server.runtime.settings, file);
  await restore(file, target);
  await finds(/server \| warning \| None is running/, target);
  const alter = `ALTER DATABASE ${new URL(databaseUrl).pathname.slice(1)} SET`;
  const guardrails = `WHERE migration_name = '0011_guardrails'`;
  for (const [damage, line] of [
    [`UPDATE _prisma_migrations SET checksum = '' ${guardrails}`, /fault \| .*0011.* was edited/],
    [
      `UPDATE _prisma_migrations SET migration_name = 'next' ${guardrails}`,
      /fault .*newer version/,
    ],
    [`DELETE FROM _prisma_migrations WHERE checksum = ''`, /warning \| Not applied yet: 0011/],
    [`${alter} synchronous_commit = off`, /durability \| fault \| With synchronous_commit off/],
    [`${alter} default_transaction_read_only = on`, /database \| fault \| .*takes no writes/],
  ] as const) {
    await sql(databaseUrl, damage);
    await finds(line, target);
  }

  await sql(server.runtime.settings.databaseUrl!, 'ALTER SYSTEM SET fsync = off');
  await sql(server.runtime.settings.databaseUrl!, 'SELECT pg_reload_conf()');
  await finds(/durability \| fault \| With fsync off/);
});

test('the embedded database: served, stopped, held by a stuck process, and missing', async () => {
  const target = { databaseUrl: undefined, dataDir: tempDir(), ovn: undefined };
  await finds(/database \| fault \| There is no database/, target);
  const embedded = await startTestServer({ database: 'embedded', dataDir: target.dataDir });
  await finds(/durability \| ok[^]*server \| ok \| Process \d+ holds/, target).finally(
    embedded.stop,
  );

  expect((await examine(target, 60_000)).slice(0, 4)).toMatchObject([
    { state: 'ok', finding: expect.stringContaining('Embedded') },
    { state: 'ok' },
    { state: 'ok' },
    { check: 'server', state: 'warning' },
  ]);

  const lock = await lockDirectory(target.dataDir);
  await finds(/database \| fault \| No answer.*Process \d+ holds/, target).finally(lock.release);
});

test('OVN that is out of reach, swapped, or short of a column', async () => {
  await finds(/northbound \| fault .*ENOENT/, withOvn({ northbound: `unix:${lab.dir}/none` }));
  await finds(/southbound \| fault .*swapped/, withOvn({ southbound: lab.northbound }));

  const old = await Server.standalone();
  const schema = JSON.parse(await readFile('/usr/share/ovn/ovn-nb.ovsschema', 'utf8'));
  delete schema.tables.ACL.columns.options;
  const file = join(tempDir(), 'schema');
  await writeFile(file, JSON.stringify({ ...schema, version: '5.0.0', cksum: undefined }));
  await run('ovsdb-client', ['convert', old.remote, file]);
  await finds(/fault .*5\.0\.0.*ACL\.options is missing/, withOvn({ northbound: old.remote }));
});

test('TLS files that are missing, no pair, or near their end', async () => {
  const dir = tempDir();
  const make = async (name: string, days: number) => {
    const [keyFile, certificateFile] = [join(dir, `${name}.key`), join(dir, `${name}.pem`)];
    await run('openssl', [
      ...['req', '-x509', '-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes'],
      ...['-subj', '/CN=test', '-days', `${days}`, '-keyout', keyFile, '-out', certificateFile],
    ]);
    return { keyFile, certificateFile, caFile: certificateFile };
  };
  const [good, ending] = [await make('good', 365), await make('ending', 2)];
  await finds(/TLS files \| ok/, withOvn({ tls: good }));
  await finds(/TLS files \| warning .*expires/, withOvn({ tls: ending }));
  for (const flaw of [{ keyFile: ending.keyFile }, { caFile: good.keyFile }, { caFile: dir }]) {
    await finds(/TLS files \| fault/, withOvn({ tls: { ...good, ...flaw } }));
  }
});

test('a frozen ovn-northd, a dead chassis, and an OVN that the server does not write to', async () => {
  await lab.pauseDaemon('northd');
  await change();
  await finds(/ovn-northd \| fault/).finally(() => lab.resumeDaemon('northd'));

  const dead = await lab.addSilentChassis('dead');
  await finds(/ovn-northd \| ok[^]*chassis \| fault \| Still on older rules: dead\./);
  await dead.remove();

  const { remote } = await Server.standalone();
  await finds(/rows \| fault \| Saved changes have not/, withOvn({ northbound: remote }));
  await finds(/rows \| warning \| --ovn-overwrite/, withOvn({ overwrite: true }));
});

test('agents that never came, fail, fall behind and go silent', async () => {
  const { admin } = server;
  const network = await admin.createNetwork('10.0.0.0/24');
  const { name, token } = await enrolHost(admin, 'compute-1', { [BRIDGE]: network.id });
  const port = await admin.create('port', { network_id: network.id, 'binding:host_id': name });
  await finds(/agent compute-1 \| fault \| It has never reported/);

  // The switch has no such bridge.
  const agent = await startAgent(lab, server.url, token);
  await finds(new RegExp(`fault \\| It cannot enforce 1 .*${port.id}: .*${BRIDGE}`)).finally(
    agent.stop,
  );
  await finds(/agent compute-1 \| fault \| It has been silent since/);

  const stuck = await connectAgent(server.url, token);
  await stuck.confirm();
  await finds(/agents \| ok/);
  await stuck.confirm();
  await change();
  await finds(/agent compute-1 \| fault \| It is behind/).finally(stuck.hangUp);
});
