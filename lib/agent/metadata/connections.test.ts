import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';

import { afterEach, expect, onTestFinished, test, vi } from 'vitest';

import { portPolicySchema } from '@/lib/formats/port-security';

import { Callers } from './callers';
import { Connections } from './connections';

const [A, B] = ['127.0.0.1', '127.0.0.2'];
const REQUEST = 'GET /latest/meta-data/instance-id HTTP/1.1\r\n\r\n';

function pin(name: string, address: string) {
  const given = portPolicySchema.parse({
    allowedMac: '52:54:00:00:00:01',
    allowedIps: ['10.0.0.1'],
  });
  const guard = { kind: 'filter', policy: { ...given, allowedIps: [address] } } as const;
  const place = { origin: 'local', id: 0xc000, bridge: 'br0', port: { tap: name } } as const;
  return { object: { ...place, name, guard }, state: 'enforced' as const };
}

/** Serves guests a and b on loopback. No reply is ready until `catchUp` has settled. */
async function serve(catchUp: (socket: Socket) => Promise<unknown> = () => nextTurn()) {
  const callers = new Callers([pin('a', A), pin('b', B)]);
  let caughtUp: Promise<unknown>;
  const connections = new Connections(
    { latest: () => callers, settled: () => caughtUp.then(() => callers) },
    { listeners: [], requiresTokens: false, tokenKey: 'key' },
  );
  const server = createServer((socket) => {
    caughtUp = catchUp(socket);
    connections.accept('br0', socket);
  }).listen(0, A);
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    connections.close();
  });
  return async (localAddress = A) => {
    const { port } = server.address() as AddressInfo;
    const client = connect({ host: A, port, localAddress }).on('error', () => {});
    const [accepted] = await once(server, 'connection');
    return { client, accepted: accepted as Socket };
  };
}

afterEach(() => void vi.useRealTimers());

test('a client that closes its side after the request, as nc does, gets the reply', async () => {
  const open = await serve((socket) => once(socket, 'end').then(() => nextTurn()));
  const { client } = await open();
  expect(await text(client.end(REQUEST))).toMatch(/^HTTP\/1.1 200 [^]*\r\na$/);
});

test('a silent connection ends after 10 s', async () => {
  const { client, accepted } = await (await serve())();
  // A socket's own timer cannot be faked.
  expect(accepted.timeout).toBe(10_000);
  accepted.setTimeout(1);
  expect(await text(client)).toBe('');
});

test('a request that trickles in ends after 60 s', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const { client, accepted } = await (await serve())();
  client.write('GET /latest');
  vi.advanceTimersByTime(59_999);
  expect(accepted.destroyed).toBe(false);
  vi.advanceTimersByTime(1);
  expect(accepted.destroyed).toBe(true);
});

test('a guest pays for the pipelined requests that were refused, since each was parsed', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const open = await serve();
  const { client } = await open();
  client.resume().write(REQUEST.repeat(400));
  await once(client, 'close');

  vi.advanceTimersByTime(4000);
  expect((await open(A)).accepted.destroyed).toBe(true);
  expect((await open(B)).accepted.destroyed).toBe(false);
  vi.advanceTimersByTime(100);
  expect((await open(A)).accepted.destroyed).toBe(false);
});

test.each([
  ['TLS', '\x16\x03\x01\x02\x00\x01', 400],
  ['an oversized header', `GET / HTTP/1.1\r\nx: ${'x'.repeat(9000)}\r\n\r\n`, 431],
  ['HTTP/1.0', 'GET /latest HTTP/1.0\r\n\r\n', 200],
  ['an upgrade', 'GET /latest HTTP/1.1\r\nconnection: upgrade, close\r\nupgrade: h2c\r\n\r\n', 200],
  ['a broken escape', 'GET /latest/%zz HTTP/1.0\r\n\r\n', 404],
  ['a whole URL', 'GET http://metadata.test/latest/meta-data/mac HTTP/1.0\r\n\r\n', 200],
])('answers %s', async (_, request, status) => {
  const { client } = await (await serve())();
  client.write(request);
  expect(await text(client)).toContain(`HTTP/1.1 ${status} `);
});
