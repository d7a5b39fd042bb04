import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';

import { afterAll, beforeAll, expect, test } from 'vitest';

import type { DatabaseLocation } from '@/lib/db/read-only';
import { loadSampleData } from '@/lib/demo/sample-data';
import { resetAdminPassword } from '@/lib/identity';
import { type Lab, startLab } from '@/lib/lab';
import { DEFAULT_LIMITS } from '@/lib/model/limits';
import { startRuntime } from '@/lib/server/start-runtime';

import { spawnCli, temporaryFolder } from '../support/cli';
import { Client, PASSWORD, range } from '../support/client';
import { type Postgres, startPostgres } from '../support/postgres';
import { ovnOf, startTestServer } from '../support/server';
import { aclsOf, reaches } from '../support/world';
import { at, backUp, contentsOf, restore, sql } from './support';

const AWKWARD = 'tab\t "quoted" \\N back\\slash \u2028 {a,b} NULL é 🔥';

let postgres: Postgres;
let lab: Lab;
let folder: Awaited<ReturnType<typeof temporaryFolder>>;

beforeAll(async () => {
  [postgres, lab, folder] = await Promise.all([startPostgres(), startLab(), temporaryFolder()]);
});
afterAll(() => Promise.all([postgres?.stop(), lab?.stop(), folder?.remove()]));

const serve = (location: DatabaseLocation) =>
  startTestServer({ database: 'embedded', ...location, ovn: { ...ovnOf(lab), share: false } });

async function fillWithSampleData(location: DatabaseLocation) {
  const settings = { host: '', port: 0, limits: DEFAULT_LIMITS, logLevel: 'error' };
  const runtime = await startRuntime({ ...settings, ...location });
  await loadSampleData(runtime, { hasLab: true, onStart() {} });
  await resetAdminPassword(runtime, PASSWORD);
  await runtime.close();
}

test('an installation moves from the embedded database to PostgreSQL and back', async () => {
  const file = join(folder.dir, 'backup');
  const embedded = { dataDir: join(folder.dir, 'first') };
  await fillWithSampleData(embedded);
  const first = await serve(embedded);
  const member = await first.admin.addAccount();
  const group = await member.create('security_group', { description: AWKWARD });
  await member.addRule(group.id, range(80));
  await reaches('applied', member, 'security_group', group.id);

  const saved = await spawnCli(['backup', file, '--data', embedded.dataDir]).exited;
  expect(saved).toMatchObject({ code: 0, output: expect.stringMatching(/^Saved \d{3,} rows/) });
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  expect(await readdir(folder.dir)).toEqual(['backup', 'first']);
  await expect(restore(file, embedded, true)).rejects.toThrow(`in use by process ${process.pid}`);
  await first.stop();
  const original = await contentsOf(embedded);
  expect(Object.values(original).filter((rows) => rows.length > 0).length).toBeGreaterThan(30);

  // An owner with no other privilege, on a server that prints dates its own way.
  const url = new URL(await postgres.createDatabase());
  await sql(
    url.href,
    `CREATE ROLE plain LOGIN PASSWORD 'plain'; GRANT CREATE ON SCHEMA public TO plain;
     ALTER ROLE plain SET TimeZone = 'Asia/Kolkata'; ALTER ROLE plain SET DateStyle = 'SQL, DMY'`,
  );
  const DATABASE_URL = Object.assign(url, { username: 'plain', password: 'plain' }).href;
  expect(await spawnCli(['restore', file], { DATABASE_URL }).exited).toMatchObject({ code: 0 });
  expect(await contentsOf(at(DATABASE_URL))).toEqual(original);

  const back = { dataDir: join(folder.dir, 'second') };
  await backUp(at(DATABASE_URL), file);
  await restore(file, back);
  expect(await contentsOf(back)).toEqual(original);

  // Every transaction of ours moves nb_cfg, so it stands still only if no row at all is written.
  const northbound = async () =>
    (await lab.nbctl('get', 'NB_Global', '.', 'nb_cfg')) + (await lab.nbctl('list', 'ACL'));
  const before = await northbound();
  await sql(DATABASE_URL, 'ALTER ROLE plain RESET ALL');
  const moved = await serve(at(DATABASE_URL));
  try {
    const sameToken = member.at(moved.url);
    await reaches('applied', sameToken, 'security_group', group.id);
    const { userName, projectName } = member.account;
    const signedIn = await Client.signIn(moved.url, userName, projectName);
    expect((await signedIn.show('security_group', group.id)).description).toBe(AWKWARD);
    expect(await northbound()).toBe(before);

    const rule = await sameToken.addRule(group.id, range(81));
    await reaches('applied', sameToken, 'security_group', group.id);
    expect(await aclsOf(lab, rule.id)).toHaveLength(1);
  } finally {
    await moved.stop();
  }
});
