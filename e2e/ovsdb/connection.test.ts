import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import { expect, test, vi } from 'vitest';
import { Connection } from '@/lib/ovsdb/connection';
import { parseRemotes } from '@/lib/ovsdb/remote';
import { endpointFor } from '@/lib/ovsdb/transport';
import { addSet, connect, nextError, nextReady, setNames, setUp } from './fixture';
import { Server } from './server';

test('waits out a restart, and reloads', async () => {
  const { server, client } = await setUp();
  await addSet(client, 'before');

  const refused = nextError(client, 'connect-failed');
  await server.kill();
  expect((await refused).code).toBe('connection-failed');
  expect(client.ready).toBe(false);
  await expect(addSet(client, 'during')).rejects.toMatchObject({
    code: 'not-connected',
    outcomeUnknown: false,
  });

  await Promise.all([nextReady(client), server.start()]);
  await addSet(client, 'after');
  expect(setNames(client)).toEqual(['after', 'before']);
  expect(client.lastError).toBeUndefined();
});

test('notices a frozen server without being asked anything', async () => {
  const { server, client } = await setUp({ probeIntervalMs: 300 });
  server.freeze();
  expect((await nextError(client, 'disconnected')).message).toContain('no answer for 600 ms');
  expect(client.ready).toBe(false);

  server.thaw();
  await nextReady(client);
});

test('a request that times out drops the connection, and may yet be committed', async () => {
  const { server, client } = await setUp({ requestTimeoutMs: 500, probeIntervalMs: 60_000 });
  server.freeze();
  await expect(addSet(client, 'late')).rejects.toMatchObject({
    code: 'timeout',
    outcomeUnknown: true,
  });
  expect(client.ready).toBe(false);

  server.thaw();
  await expect.poll(() => setNames(client)).toEqual(['late']);
});

test('closing rejects what is in flight, and start works again', async () => {
  const { client } = await setUp();
  const write = addSet(client, 'web');
  client.close();
  expect(client.ready).toBe(false);
  await expect(write).rejects.toMatchObject({ code: 'connection-lost', outcomeUnknown: true });

  client.start();
  await nextReady(client);
});

test("stays connected over TCP by answering the server's echo", async () => {
  const server = await Server.standalone('--remote=db:OVN_Northbound,NB_Global,connections');
  const admin = await connect(server.remote);
  const listener = randomUUID();
  await admin.transact([
    admin.ops.insert('Connection', listener, {
      target: 'ptcp:0:127.0.0.1',
      inactivity_probe: 1000,
    }),
    admin.ops.insert('NB_Global', randomUUID(), { connections: [listener] }),
  ]);
  const port = await server.port();
  const client = await connect(`tcp:127.0.0.1:${port}`, { probeIntervalMs: 60_000 });
  // An idle client that probes must not take its own server for dead either.
  const prober = await connect(server.remote, { probeIntervalMs: 500 });
  const disconnected = vi.fn();
  client.on('disconnected', disconnected);
  prober.on('disconnected', disconnected);

  // This one came later and never answers. Once it is dropped, the client has been probed too.
  await once(net.connect(port, '127.0.0.1').resume(), 'close');

  await addSet(client, 'alive');
  expect(disconnected).not.toHaveBeenCalled();
});

test('an error at the top level of a reply fails that request alone', async () => {
  const [remote] = parseRemotes((await Server.standalone()).remote);
  const connection = new Connection(
    endpointFor(remote!),
    { probeIntervalMs: 60_000, requestTimeoutMs: 60_000 },
    { notified: vi.fn(), closed: vi.fn() },
  );
  const ask = (method: string, ...params: string[]) => connection.request(method, params, String);

  await expect(ask('transact', 'Other')).rejects.toMatchObject({ code: 'unknown-database' });
  await expect(ask('dance')).rejects.toThrow('Request dance failed: unknown method');
  expect(await ask('echo', 'hello')).toBe('hello');
});
