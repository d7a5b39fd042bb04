// PostgreSQL goes back under running servers, to before port 22 was closed.
import { expect, onTestFinished, test } from 'vitest';

import { type Lab, startLab } from '@/lib/lab';
import type { OvnSettings } from '@/lib/model/settings';

import { cableToDatabase } from '../support/cable';
import { type Client, range } from '../support/client';
import { agentOf, BRIDGE, enrolHost, eventually, startAgent } from '../support/hosts';
import { plugIn, portsReached } from '../support/packets';
import { type Postgres, startPostgres } from '../support/postgres';
import { ovnOf, startTestServer } from '../support/server';
import { aclsOf, reaches } from '../support/world';
import { sql } from './support';

/** Remembers the present state, and gives the way back to it. */
type Copier = (postgres: Postgres, url: string) => Promise<() => Promise<unknown>>;

const files: Copier = (postgres) => postgres.snapshot();

/** No connection breaks. Emptied with DELETE, nothing in PostgreSQL shows that it happened. */
const rows =
  (empty: 'TRUNCATE' | 'DELETE'): Copier =>
  async (_, url) => {
    const found = await sql(url, `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
    const tables = found.map(({ tablename }) => `"${tablename}"`);
    const each = (statement: (table: string) => string) => tables.map(statement).join(';');
    const copies = each((table) => `CREATE TABLE kept.${table} AS TABLE ${table}`);
    await sql(url, `CREATE SCHEMA kept; ${copies}`);
    const clear = empty === 'DELETE' ? each((t) => `DELETE FROM ${t}`) : `TRUNCATE ${tables}`;
    const fill = each(
      (table) => `INSERT INTO ${table} OVERRIDING SYSTEM VALUE TABLE kept.${table}`,
    );
    return () => sql(url, `SET session_replication_role = replica; ${clear}; ${fill}`);
  };

/** The copy's tables have the same files' numbers as the original's. */
const template: Copier = async (_, url) => {
  const name = new URL(url).pathname.slice(1);
  const run = (text: string) => sql(url.replace(`/${name}`, '/postgres'), text);
  await run(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  await run(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '${name}'`);
  await run(`CREATE DATABASE kept TEMPLATE ${name}`);
  await run(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
  return async () => {
    await run(`DROP DATABASE ${name} WITH (FORCE)`);
    await run(`ALTER DATABASE kept RENAME TO ${name}`);
  };
};

const answers = (admin: Client) => eventually(() => admin.list('network'));

/** The first server reaches PostgreSQL through a cable. */
async function startSite(lab: Lab, ovn?: OvnSettings) {
  const postgres = await startPostgres();
  const url = await postgres.createMigratedDatabase();
  const { cable, url: cabledUrl } = await cableToDatabase(url);
  const serve = (databaseUrl: string) => startTestServer({ databaseUrl, ovn, logLevel: 'silent' });
  const [server, other] = [await serve(cabledUrl), await serve(url)];
  onTestFinished(async () => {
    await Promise.all([server.stop(), other.stop()]);
    await Promise.all([cable.close(), postgres.stop(), lab.stop()]);
  });
  return {
    server,
    cable,
    copy: (copier: Copier) => copier(postgres, url),
    /** Takes the restored database's count past the lost one's, through the second server. */
    async overtake() {
      await answers(other.admin);
      for (let count = 0; count < 5; count++) {
        await eventually(() => other.admin.create('security_group'));
      }
    },
  };
}

test.each([
  { name: 'its files are put back', copier: files },
  { name: "its files are put back unseen by the agent's server", copier: files, isCutOff: true },
  { name: 'its tables are reloaded unseen', copier: rows('TRUNCATE'), isCutOff: true },
  { name: 'a copy of the database takes its place unseen', copier: template, isCutOff: true },
  { name: 'its rows are put back', copier: rows('DELETE') },
])('without OVN, an agent keeps its rules when $name', async ({ copier, isCutOff }) => {
  const lab = await startLab({ ovn: false });
  await lab.addBridge(BRIDGE);
  const { server, cable, copy, overtake } = await startSite(lab);
  const { admin } = server;
  const network = await admin.createNetwork('10.0.0.0/24');
  const { token } = await enrolHost(admin, 'compute-1', { [BRIDGE]: network.id });
  let agent = await startAgent(lab, server.url, token);
  onTestFinished(() => agent.stop());
  const { id: group } = await admin.create('security_group');
  const ssh = await admin.addRule(group, range(22));
  const place = { network_id: network.id, 'binding:host_id': 'compute-1' };
  const target = await admin.create('port', { ...place, security_groups: [group] });
  const source = await admin.create('port', place);
  await plugIn(lab, target, BRIDGE);
  const guest = await plugIn(lab, source, BRIDGE);
  const open = () => portsReached(guest, target.fixed_ips[0].ip_address, [22, 443]);
  const state = async () => (await admin.status('interface', target.id)).state;
  for (const { id } of [target, source]) await reaches('enforced', admin, 'interface', id);

  const rollBack = await copy(copier);
  await answers(admin);
  await eventually(() => admin.delete('security_group_rule', ssh.id));
  await admin.addRule(group, range(443));
  await reaches('enforced', admin, 'interface', target.id);

  if (isCutOff) cable.reset();
  await rollBack();
  // The restored database holds the agent's report on the older rules.
  if (copier === files && !isCutOff) expect(await eventually(state)).not.toBe('enforced');
  if (!isCutOff) await eventually(() => expect(agent.said.join()).toContain('after a restore'));
  await overtake();
  cable.mend();

  await eventually(() => expect(agent.said.join()).toContain("server's database never had"));
  expect((await agentOf(admin, 'compute-1')).refusal).toContain('--re-enrol');
  expect(await state()).toBe('failed');
  expect(await open()).toEqual([443]);

  await agent.stop();
  agent = await startAgent(lab, server.url, token, { stateDir: agent.stateDir, reEnrol: true });
  await reaches('enforced', admin, 'interface', target.id);
  expect(await open()).toEqual([22]);
});

test.each([
  { name: 'its files are put back unseen by the leader', copier: files, isCutOff: true },
  { name: 'its rows are put back under the leader', copier: rows('DELETE') },
])('OVN keeps its rules when $name', async ({ copier, isCutOff }) => {
  const lab = await startLab();
  const { server, cable, copy, overtake } = await startSite(lab, ovnOf(lab));
  const { admin } = server;
  const { id: group } = await admin.create('security_group');
  const ssh = await admin.addRule(group, range(22));
  await reaches('applied', admin, 'security_group', group);

  const rollBack = await copy(copier);
  await answers(admin);
  await eventually(() => admin.delete('security_group_rule', ssh.id));
  await reaches('applied', admin, 'security_group', group);

  if (isCutOff) cable.reset();
  await rollBack();
  if (!isCutOff) await reaches('failed', admin, 'security_group', group);
  await overtake();
  cable.mend();
  await reaches('failed', admin, 'security_group', group);
  expect((await admin.status('security_group', group)).reason).toMatch(/--ovn-overwrite/);
  expect(await aclsOf(lab, ssh.id)).toEqual([]);
});

test('an agent carries on by itself after a restart of PostgreSQL that lost nothing', async () => {
  const lab = await startLab({ ovn: false });
  const { server, copy, overtake } = await startSite(lab);
  const { token } = await enrolHost(server.admin, 'compute-1');
  const agent = await startAgent(lab, server.url, token);
  onTestFinished(() => agent.stop());
  const isLive = async () => expect((await agentOf(server.admin, 'compute-1')).state).toBe('live');
  await eventually(isLive);

  await copy(files);
  await overtake();
  await eventually(isLive);
  expect(agent.said.join()).not.toContain('--re-enrol');
});
