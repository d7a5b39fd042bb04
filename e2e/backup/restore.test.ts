import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

import fc from 'fast-check';
import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';

import { readBackup } from '@/lib/db/backup/read';
import { saveBackup } from '@/lib/db/backup/save';
import { migrate, readMigrations } from '@/lib/db/migrate';
import { announcePresence } from '@/lib/db/presence';
import { ReadOnlyDatabase } from '@/lib/db/read-only';

import { temporaryFolder } from '../support/cli';
import { type Postgres, startPostgres } from '../support/postgres';
import { startTestServer } from '../support/server';
import { at, backUp, contentsOf, restore, sql } from './support';

let postgres: Postgres;
let folder: Awaited<ReturnType<typeof temporaryFolder>>;
let url: string;
let good: string;
let text: string;
let untouched: Record<string, string[]>;

beforeAll(async () => {
  [postgres, folder] = await Promise.all([startPostgres(), temporaryFolder()]);
  url = await postgres.createDatabase();
  const server = await startTestServer({ databaseUrl: url });
  await server.admin.create('security_group', { name: 'saved' });
  good = join(folder.dir, 'good');
  await backUp(at(url), good);
  await server.admin.create('security_group', { name: 'later' });
  await server.stop();
  text = await readFile(good, 'utf8');
  untouched = await contentsOf(at(url));
});
afterAll(() => Promise.all([postgres?.stop(), folder?.remove()]));

async function fileOf(content: string | Buffer) {
  const file = join(folder.dir, 'edited');
  await writeFile(file, content);
  return file;
}

/** With a checksum that fits, as another version would have written it. */
function resealed(edited: string) {
  const body = edited.slice(0, edited.lastIndexOf('{"sha256"'));
  return `${body}${JSON.stringify({ sha256: createHash('sha256').update(body).digest('hex') })}\n`;
}

test.each<[string, () => string | Buffer, RegExp]>([
  ['empty', () => '', /is empty/],
  ['cut within a line', () => text.slice(0, text.indexOf('"saved"')), /is truncated/],
  ['cut after a line', () => text.slice(0, text.lastIndexOf('{"sha256"')), /is truncated/],
  ['edited', () => text.replace('"saved"', '"safed"'), /altered.*checksum does not match/],
  ['garbled', () => text.replace('"saved"', 'saved'), /altered.*line \d+ cannot be read/],
  ['doubled', () => text + text, /altered.*after the checksum/],
  ['compressed', () => gzipSync(text), /gunzip/],
  ['a dump of SQL', () => '-- PostgreSQL database dump\n', /is not a backup/],
  ['of a newer format', () => text.replace('"version":1', '"version":2'), /format 2, from a newer/],
  [
    'of a newer schema',
    () => resealed(text.replace('0011_guardrails', '9999_future')),
    /newer Portcullis.*9999_future/,
  ],
  [
    'of an edited migration',
    () => resealed(text.replace('"checksum":"', '"checksum":"0')),
    /another text of the migration 0001/,
  ],
  [
    'short of a table',
    () => resealed(text.replace(/\{"table":"guardrails".*\n/, '')),
    /lacks the table guardrails/,
  ],
  [
    'short of a row that others refer to',
    () => resealed(text.replace(/(\{"table":"projects".*\n).*\n/, '$1')),
    /violates foreign key/,
  ],
])('a file that is %s is refused, and changes nothing', async (_, content, cause) => {
  await expect(restore(await fileOf(content()), at(url), true)).rejects.toThrow(cause);
  expect(await contentsOf(at(url))).toEqual(untouched);
});

test('no cut and no changed byte passes for a backup', async () => {
  const bytes = Buffer.from(text.trimEnd());
  const place = fc.nat(bytes.length - 1);
  const cut = place.map((end) => bytes.subarray(0, end));
  const flipped = fc.tuple(place, fc.nat(7)).map(([index, bit]) => {
    const copy = Buffer.from(bytes);
    copy[index] ^= 1 << bit;
    return copy;
  });
  await fc.assert(
    fc.asyncProperty(fc.oneof(cut, flipped), async (damaged) => {
      await expect(readBackup(await fileOf(damaged))).rejects.toThrow(/edited (is|was|has) /);
    }),
  );
});

test("Windows' line ends and byte order mark do no harm", async () => {
  const file = await fileOf(`\uFEFF${text.replaceAll('\n', '\r\n')}`);
  expect(await readBackup(file)).toEqual(await readBackup(good));
});

test('neither a bad file nor a mistyped folder makes an embedded database', async () => {
  const dataDir = join(folder.dir, 'mistyped');
  await expect(restore(join(folder.dir, 'none'), { dataDir })).rejects.toThrow('no file');
  await expect(backUp({ dataDir }, good)).rejects.toThrow('There is no database');
  expect(existsSync(dataDir)).toBe(false);
});

test('a backup that fails leaves the last one, and no draft', async () => {
  const names = await readdir(folder.dir);
  async function* breakingOff() {
    yield text.slice(0, 2000);
  }
  await expect(saveBackup(good, breakingOff())).rejects.toThrow('truncated');
  await expect(backUp(at(await postgres.createDatabase()), good)).rejects.toThrow(
    'no installation',
  );
  expect(await readFile(good, 'utf8')).toBe(text);
  expect(await readdir(folder.dir)).toEqual(names);
});

test("a database is replaced only on request, with no server on it, and if it is Portcullis's", async () => {
  const databaseUrl = await postgres.createDatabase();
  const server = await startTestServer({ databaseUrl });
  await server.admin.create('security_group', { name: 'discarded' });
  await expect(restore(good, at(databaseUrl), true)).rejects.toThrow('Stop every server');
  await server.stop();
  await expect(restore(good, at(databaseUrl))).rejects.toThrow('--replace');
  await sql(databaseUrl, 'CREATE TABLE from_a_newer_version (id int)');
  await restore(good, at(databaseUrl), true);
  const { securitygroups, from_a_newer_version } = await contentsOf(at(databaseUrl));
  expect(securitygroups.join()).toContain('saved');
  expect(securitygroups.join()).not.toContain('discarded');
  expect(from_a_newer_version).toBeUndefined();

  const other = await postgres.createDatabase();
  await sql(other, 'CREATE TABLE invoices (id int)');
  await expect(restore(good, at(other), true)).rejects.toThrow('such as invoices');
});

test('a restore waits for the sessions of a server that has just stopped', async () => {
  const databaseUrl = await postgres.createDatabase();
  const lingering = new pg.Client(databaseUrl);
  await lingering.connect();
  await announcePresence(lingering);
  const restored = restore(good, at(databaseUrl));
  const tried = `SELECT FROM pg_stat_activity WHERE query LIKE 'SELECT pg_try_advisory_xact_lock%'`;
  await expect.poll(() => sql(databaseUrl, tried)).toHaveLength(1);
  await lingering.end();
  await restored;
  expect((await contentsOf(at(databaseUrl))).securitygroups.join()).toContain('saved');
});

test('a backup is one snapshot of every table, whatever is written while it is taken', async () => {
  const [source, target] = [await postgres.createDatabase(), await postgres.createDatabase()];
  await restore(good, at(source));
  // More than one batch, in which each token comes before the one that it refers to.
  await sql(
    source,
    `INSERT INTO tokens (hash, user_id, sign_in_epoch, parent_hash, methods, expires_at)
     SELECT n, id, 0, nullif(n + 1, 1201), ARRAY[repeat('x', 2000)], now()
     FROM users, generate_series(1, 1200) n`,
  );
  const before = await contentsOf(at(source));
  await sql(source, 'CREATE TABLE notes AS SELECT 1 AS id');

  const database = new ReadOnlyDatabase(at(source));
  async function* disturbed() {
    for await (const chunk of database.backup()) {
      if (chunk.includes('"table":"projects"')) await sql(source, `UPDATE users SET email = 'x'`);
      yield chunk;
    }
  }
  const file = join(folder.dir, 'disturbed');
  await saveBackup(file, disturbed()).finally(() => database.close());
  expect(await sql(source, 'SELECT email FROM users')).toEqual([{ email: 'x' }]);
  expect((await restore(file, at(target))).leftOut).toEqual(['notes']);
  expect(await contentsOf(at(target))).toEqual(before);
});

test('a backup of an older schema is loaded as it was, and then migrated', async () => {
  const names = (await readMigrations()).map(({ name }) => name);
  const older = join(folder.dir, 'migrations');
  await mkdir(older);
  for (const name of names.slice(0, 5)) {
    await cp(join('prisma/migrations', name), join(older, name), { recursive: true });
  }
  const [source, target] = [await postgres.createDatabase(), await postgres.createDatabase()];
  const pool = new pg.Pool({ connectionString: source });
  await migrate(pool, older).finally(() => pool.end());
  await sql(
    source,
    `INSERT INTO projects (id, name) VALUES ('p', 'p');
     INSERT INTO networks (id, project_id, mtu) VALUES ('n', 'p', 1500);
     INSERT INTO hosts (id, name) VALUES ('h', 'compute-1');
     INSERT INTO agent_reports (host_id, session, is_current, seen_at) VALUES ('h', 's', true, now());
     INSERT INTO interfaces (id, project_id, network_id, mac_address, port_security_enabled, host_name)
     VALUES ('i', 'p', 'n', 'fa:16:3e:00:00:01', true, 'compute-1')`,
  );
  const file = join(folder.dir, 'older');
  await backUp(at(source), file);

  expect((await restore(file, at(target))).migrated).toEqual(names.slice(5));
  // The sixth migration makes a binding for each interface that names a host.
  expect(await sql(target, 'SELECT interface_id, agent_id FROM bindings')).toEqual([
    { interface_id: 'i', agent_id: 'h' },
  ]);
  expect(await sql(target, 'SELECT is_current FROM agent_reports')).toEqual([
    { is_current: false },
  ]);
});
