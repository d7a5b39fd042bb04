import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  afterAll,
  beforeAll,
  beforeEach,
  describe,
  expect,
  onTestFinished,
  test,
  vi,
} from 'vitest';
import { startPostgres, type Postgres } from '@/e2e/support/postgres';
import { migrate } from '@/lib/db/migrate';
import { openPool, type OpenPool } from '@/lib/db/pool';

const dataDir = mkdtempSync(join(tmpdir(), 'portcullis-migrate-'));
let postgres: Postgres;

beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(async () => {
  await postgres.stop();
  rmSync(dataDir, { recursive: true });
});

function migrations(files: Record<string, string>) {
  const directory = mkdtempSync(join(dataDir, 'migrations-'));
  writeFileSync(join(directory, 'migration_lock.toml'), 'provider = "postgresql"');
  for (const [name, sql] of Object.entries(files)) {
    mkdirSync(join(directory, name));
    writeFileSync(join(directory, name, 'migration.sql'), sql);
  }
  return directory;
}

const first = { '1_table': 'CREATE TABLE things (id int); INSERT INTO things VALUES (1);' };
const second = { '2_column': 'ALTER TABLE things ADD name text;' };

describe.each(['embedded', 'server'])('migrations on the %s database', (kind) => {
  let database: OpenPool;
  beforeAll(async () => {
    const databaseUrl = kind === 'server' ? await postgres.createDatabase() : undefined;
    database = await openPool({ databaseUrl, dataDir, onError: console.error });
  });
  beforeEach(() => database.pool.query('DROP TABLE IF EXISTS things, _prisma_migrations'));
  afterAll(() => database.close());
  const run = (files: Record<string, string>) => migrate(database.pool, migrations(files));

  test('apply in order, once, even when servers start together', async () => {
    const applied = await Promise.all([1, 2, 3].map(() => run({ ...second, ...first })));
    expect(applied.flat()).toEqual(['1_table', '2_column']);
    const { rows } = await database.pool.query('SELECT * FROM things');
    expect(rows).toEqual([{ id: 1, name: null }]);
  });

  test('leave nothing of one that fails', async () => {
    await expect(run({ ...first, '2_column': `${second['2_column']} SELECT 1/0` })).rejects.toThrow(
      'The migration 2_column failed: division by zero',
    );
    expect(await run({ ...first, ...second })).toEqual(['2_column']);
  });

  test('refuse an edited file', async () => {
    await run(first);
    await expect(run({ '1_table': 'SELECT 1' })).rejects.toThrow('1_table was edited');
  });

  test('refuse a database from a newer version', async () => {
    await run({ ...first, ...second });
    await expect(run(first)).rejects.toThrow('2_column, which this version');
  });
});

describe('a PostgreSQL server', () => {
  test('may drop idle and checked-out connections without harm', async () => {
    const onError = vi.fn();
    const databaseUrl = await postgres.createDatabase();
    const { pool, close } = await openPool({ databaseUrl, dataDir, onError });
    onTestFinished(close);
    const [held, idle] = await Promise.all([pool.connect(), pool.connect()]);
    idle.release();

    await expect(
      held.query(`SELECT pg_terminate_backend(pid) FROM (
        SELECT pid FROM pg_stat_activity WHERE datname = current_database()
        ORDER BY pid = pg_backend_pid()) AS own_last`),
    ).rejects.toThrow('terminating connection');
    await expect.poll(() => onError).toHaveBeenCalledOnce();
    held.release(true);
    expect((await pool.query('SELECT 1 AS one')).rows).toEqual([{ one: 1 }]);
  });

  test('that cannot be used is explained without the password', async () => {
    const wrongPassword = new URL(await postgres.createDatabase());
    wrongPassword.password = 'sesame';
    for (const [databaseUrl, message] of [
      [wrongPassword.href, 'as "postgres": password authentication failed'],
      ['postgresql://user:sesame@127.0.0.1:port/name', 'DATABASE_URL must look like'],
      ['postgresql://user:1/sesame@127.0.0.1/name', 'DATABASE_URL must look like'],
      ['user:sesame@127.0.0.1', 'DATABASE_URL must look like'],
    ]) {
      const error = await openPool({ databaseUrl, dataDir, onError: vi.fn() }).catch((e) => e);
      expect(error.message).toContain(message);
      expect(error.stack).not.toContain('sesame');
    }
  });
});
