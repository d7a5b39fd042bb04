import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { lockDirectory } from '@/lib/db/directory-lock';
import { openDurablePglite } from '@/lib/db/embedded/durable-pglite';
import { openEmbeddedPool } from '@/lib/db/embedded/embedded-pool';

const scratch = fs.mkdtempSync(join(tmpdir(), 'portcullis-embedded-'));
// Longer than a Unix socket's path may be.
const dataDir = join(scratch, 'long-'.repeat(30));
afterAll(() => fs.rmSync(scratch, { recursive: true }));

async function open(maintenanceIntervalMs?: number) {
  const onError = vi.fn();
  const { pool, close } = await openEmbeddedPool({ dataDir, onError, maintenanceIntervalMs });
  onTestFinished(async () => {
    await close();
    expect(onError).not.toHaveBeenCalled();
  });
  return pool;
}

function startWriter(directory: string) {
  const program = join(import.meta.dirname, 'embedded-writer.ts');
  const child = spawn(process.execPath, ['--import', 'tsx', program, directory], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  const acknowledged: number[] = [];
  createInterface(child.stdout).on('line', (line) => acknowledged.push(Number(line)));
  async function kill() {
    child.kill('SIGKILL');
    await closed;
  }
  onTestFinished(kill);
  return { pid: child.pid, acknowledged, kill };
}

describe('the embedded database', () => {
  test('survives kill -9 in its first start and in writes, and admits one process', async () => {
    const patience = { timeout: 90_000, interval: 5 };
    const first = startWriter(dataDir);
    await expect.poll(() => fs.existsSync(join(dataDir, 'postgres/base')), patience).toBe(true);
    await first.kill();

    const second = startWriter(dataDir);
    await expect.poll(() => second.acknowledged.length, patience).toBeGreaterThan(50);
    await expect(open()).rejects.toThrow(`is in use by process ${second.pid}`);
    await second.kill();

    const { rows } = await (await open()).query('SELECT id FROM written');
    const stored = new Set(rows.map(({ id }) => id));
    expect(second.acknowledged.filter((id) => !stored.has(id))).toEqual([]);
    for (const path of [dataDir, join(dataDir, 'postgres')]) {
      expect(fs.statSync(path).mode & 0o777).toBe(0o700);
    }
  });

  test('syncs every commit to disk', async () => {
    fs.mkdirSync(dataDir, { recursive: true });
    const database = await openDurablePglite(join(dataDir, 'postgres'));
    onTestFinished(() => database.close());
    await database.exec('CREATE TABLE synced (id int)');

    const fsync = vi.spyOn(fs, 'fsyncSync');
    onTestFinished(() => fsync.mockRestore());
    for (let id = 0; id < 10; id++) {
      fsync.mockClear();
      await database.query('INSERT INTO synced VALUES ($1)', [id]);
      expect(fsync).toHaveBeenCalled();
    }
  });

  test('recovers from errors and from an abandoned transaction', async () => {
    const pool = await open();
    await pool.query('CREATE TABLE abandoned (id int PRIMARY KEY)');
    const client = await pool.connect();
    await expect(client.query('SELECT 1 / $1', [0])).rejects.toThrow('division by zero');
    await client.query('BEGIN');
    await client.query('INSERT INTO abandoned VALUES ($1)', [1]);
    client.release(true);

    expect((await pool.query('SELECT * FROM abandoned')).rows).toEqual([]);
  });

  test('vacuums and checkpoints between transactions, never inside one', async () => {
    const pool = await open(50);
    const checkpoint = 'SELECT checkpoint_lsn FROM pg_control_checkpoint()';
    const client = await pool.connect();
    await client.query('BEGIN; CREATE TABLE tidied AS SELECT generate_series(1, 7)');
    const before = await client.query(checkpoint);
    await expect.poll(() => pool.waitingCount).toBe(1);
    await client.query('COMMIT');
    client.release();

    await expect.poll(async () => (await pool.query(checkpoint)).rows).not.toEqual(before.rows);
    const { rows } = await pool.query("SELECT reltuples FROM pg_class WHERE relname = 'tidied'");
    expect(rows).toEqual([{ reltuples: 7 }]);
  });

  test('keeps none of the rows that it has answered with', async () => {
    const pool = await open();
    const readMebibytes = async (count: number) => {
      for (let done = 0; done < count; done++) {
        await pool.query("SELECT repeat('x', 16384) FROM generate_series(1, 64)");
      }
    };
    await readMebibytes(100);
    const before = process.memoryUsage.rss();
    await readMebibytes(600);
    expect((process.memoryUsage.rss() - before) / 2 ** 20).toBeLessThan(300);
  });
});

test('of many that find a dead lock at once, exactly one takes the directory', async () => {
  const directory = join(scratch, 'contested');
  const dead = join(directory, 'lock', '1-dead.sock');
  fs.mkdirSync(join(directory, 'lock'), { recursive: true });
  fs.writeFileSync(dead, '');

  const results = await Promise.allSettled([1, 2, 3, 4, 5].map(() => lockDirectory(directory)));
  const winners = results.filter((result) => result.status === 'fulfilled');
  expect(winners).toHaveLength(1);
  expect(fs.existsSync(dead)).toBe(false);

  await winners[0]!.value.release();
  await (await lockDirectory(directory)).release();
});
