import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { times } from '@/bench/support/seed';
import { Connection } from '@/lib/ovsdb/connection';
import { parseRemotes } from '@/lib/ovsdb/remote';
import { Replica } from '@/lib/ovsdb/replica';
import { endpointFor } from '@/lib/ovsdb/transport';
import { type Client, connect, nextReady, setUp, start } from './fixture';
import { tempDir } from './server';

const ROWS = 5000;

function manyRows({ ops }: Client) {
  const rowsOf = (table) =>
    times(ROWS, (at) => ops.insert(table, randomUUID(), { name: `${'row'.repeat(20)}${at}` }));
  return [...rowsOf('Address_Set'), ...rowsOf('Port_Group')];
}

const rowCount = (client: Client) =>
  client.table('Address_Set').size + client.table('Port_Group').size;

/** Calls back when the decoding of a large message has begun. */
function whenDecoding(act: (decoding: Promise<unknown>) => void) {
  const { prepare } = Replica.prototype;
  const spy = vi.spyOn(Replica.prototype, 'prepare').mockImplementation(function (updates) {
    const decoding = prepare.call(this, updates);
    act(decoding);
    return decoding;
  });
  onTestFinished(() => spy.mockRestore());
}

test('a large update is decoded between other work, and is seen whole and in its turn', async () => {
  const { server, client, ops } = await setUp();
  const seenMeanwhile: number[] = [];
  whenDecoding(async (decoding) => {
    let isDone = false;
    void decoding.then(() => (isDone = true));
    for (; !isDone; await nextTurn()) seenMeanwhile.push(rowCount(client));
  });
  const heard: number[][] = [];
  client.on('update', (changes) => heard.push([changes.length, rowCount(client)]));

  const inserts = manyRows(client);
  const countAfter = (operations) => client.transact(operations).then(() => rowCount(client));
  const [large] = await Promise.all([
    countAfter(inserts),
    countAfter([ops.delete('Address_Set', inserts[0].uuid)]),
  ]);
  expect(large).toBeGreaterThanOrEqual(2 * ROWS - 1);
  expect(heard).toEqual([
    [2 * ROWS, 2 * ROWS],
    [1, 2 * ROWS - 1],
  ]);
  expect(seenMeanwhile.length).toBeGreaterThan(5);
  expect(new Set(seenMeanwhile)).toEqual(new Set([0]));

  const later = await connect(server.remote);
  expect(later.table('Address_Set')).toEqual(client.table('Address_Set'));
});

test('a large transaction whose last operation fails leaves nothing', async () => {
  const { server, client, ops } = await setUp();
  const failing = client.transact([...manyRows(client), ops.delete('Port_Group', randomUUID())]);
  await expect(failing).rejects.toMatchObject({ code: 'row-missing', index: 2 * ROWS });
  expect(rowCount(await connect(server.remote))).toBe(0);
});

test('rows that are being decoded when the connection ends are never used', async () => {
  const { server, client: writer } = await setUp();
  await writer.transact(manyRows(writer));
  const client = start(server.remote);
  await new Promise((resolve) =>
    whenDecoding((decoding) => {
      client.close();
      resolve(decoding);
    }),
  );
  await nextTurn();
  expect([client.ready, rowCount(client)]).toEqual([false, 0]);

  vi.restoreAllMocks();
  client.start();
  await nextReady(client);
  expect(rowCount(client)).toBe(2 * ROWS);
});

describe('a server that reads a request and then says nothing', () => {
  async function giveUp(params: string[], options = {}) {
    const path = join(tempDir(), 'sock');
    const server = net.createServer((socket) => socket.on('error', () => {}).resume());
    onTestFinished(() => void server.close());
    await once(server.listen(path), 'listening');
    const connection = new Connection(
      endpointFor(parseRemotes(`unix:${path}`)[0]),
      { probeIntervalMs: 200, requestTimeoutMs: 3000 },
      { notified: vi.fn(), closed: vi.fn() },
    );
    return connection.request('transact', params, String, options).catch(({ message }) => message);
  }

  test('is given up after one probe if the request is small', async () => {
    expect(await giveUp(['small'])).toContain('no answer for 400 ms');
  });

  test.each([13_000, 13])('has one more for each 4 MiB, in %i operations', async (count) => {
    const params = times(count, () => 'x'.repeat((13_000 * 1024) / count));
    expect(await giveUp(params)).toContain('no answer for 1000 ms');
  });

  test("has the request's whole time if that may take long", async () => {
    expect(await giveUp([], { mayTakeLong: true })).toContain('within 3000 ms');
  });
});
